import { parse, request } from '../shared/api.js';

const POLL_MS = 5000;
const STREAM_RETRY_MS = 60_000;

// follow calls onList(list, streaming) with a list and each later version of it,
// until the function that it returns is called. It reads the stream, and polls
// while that is refused or broken. A hidden tab holds no connection.
export function follow({ url, streamUrl, onList, onError }) {
  let stream, timer;
  let streamAfter = 0;
  // A reply counts only if nothing has paused the feed since it was asked for.
  let turn = 0;

  function pause() {
    turn++;
    stream?.close();
    clearTimeout(timer);
  }

  function listen() {
    stream = new EventSource(streamUrl);
    stream.onmessage = ({ data }) => onList(parse(data), true);
    stream.onerror = () => {
      streamAfter = Date.now() + STREAM_RETRY_MS;
      poll();
    };
  }

  async function poll() {
    pause();
    const mine = turn;
    const { list, error } = await request(url).then((list) => ({ list }), (error) => ({ error }));
    if (mine !== turn) return;
    if (!document.hidden) {
      if (list && streamUrl && Date.now() >= streamAfter) listen();
      else timer = setTimeout(poll, POLL_MS);
    }
    if (list) onList(list, false);
    else onError(error);
  }

  const onVisibility = () => (document.hidden ? pause() : poll());
  document.addEventListener('visibilitychange', onVisibility);
  poll();
  return () => {
    document.removeEventListener('visibilitychange', onVisibility);
    pause();
  };
}
