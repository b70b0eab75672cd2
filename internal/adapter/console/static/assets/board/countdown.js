import { serverNow } from '../shared/api.js';
import { fill, h } from '../shared/dom.js';
import { span } from '../shared/format.js';
import { t, term } from '../shared/language.js';

function reading({ status, startAt, endAt }) {
  if (status !== 'OPEN') return h('strong', {}, term('status', status));
  if (!endAt) return t('neverCloses');
  const [toStart, toEnd] = [startAt, endAt].map((instant) => Date.parse(instant) - serverNow());
  if (toStart > 0) return [t('startsIn'), h('strong', {}, span(toStart))];
  return [t('closesIn'), h('strong', {}, span(Math.max(0, toEnd)))];
}

// countdown shows the time left in a period, or its status once it has ended.
export function countdown() {
  const element = h('p.countdown', { role: 'timer' });
  let period;
  const tick = () => fill(element, period && reading(period));
  setInterval(tick, 1000);
  return {
    element,
    show(shown) {
      period = shown;
      tick();
    },
  };
}
