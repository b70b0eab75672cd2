import { h } from '../shared/dom.js';
import { NONE } from '../shared/format.js';
import { avatar, movement, name, score, virtualLabel } from '../shared/ranking.js';

const MEDALS = { 1: 'gold', 2: 'silver', 3: 'bronze' };

export const STEPS = 3;

// step is one place on the podium. Its medal follows the real rank, so members
// who tie share one and a virtual entry has none.
export function step(entry) {
  if (!entry) return h('li.step.vacant', { 'aria-hidden': 'true' }, h('span.avatar', {}), h('span.block', {}));
  return h('li.step', { class: MEDALS[entry.rank] },
    avatar(entry), name(entry), virtualLabel(entry), score(entry),
    h('span.block', {}, h('span.rank', {}, entry.rank ?? NONE), movement(entry)));
}
