// The admin's token, and the requests that carry it.
import { request, send } from '../shared/api.js';
import { slot } from '../shared/storage.js';

export const token = slot('sessionStorage', 'token');

// takeTokenFromUrl keeps a token from the fragment, and removes it from the
// address bar and the tab's history.
export function takeTokenFromUrl() {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given === null) return;
  token.set(given);
  history.replaceState(null, '', location.pathname + location.search);
}

// signOut forgets the token. reason is the code of the error that ended the session.
export function signOut(reason) {
  token.set(null);
  dispatchEvent(new CustomEvent('signout', { detail: reason }));
}

// A token that has expired or lacks the role ends the session, whichever request finds out.
const signed = (transport) => async (method, url, body) => {
  const used = token.get();
  try {
    return await transport(url, { method, body, token: used });
  } catch (error) {
    const refused = error.status === 401 || error.status === 403;
    if (refused && used === token.get()) signOut(error.status === 403 ? 'not_admin' : error.code);
    throw error;
  }
};

export const call = signed(request);

export const get = (url) => call('GET', url);

// download saves a reply as a file. A plain link could not carry the token.
export async function download(url, fileName) {
  const href = URL.createObjectURL(await (await signed(send)('GET', url)).blob());
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
