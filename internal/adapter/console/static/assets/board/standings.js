import { fill, h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { pager } from '../shared/pager.js';
import { row } from '../shared/ranking.js';
import { empty } from '../shared/states.js';
import { STEPS, step } from './podium.js';

export const PAGE_SIZE = 50;

// standings is the podium and the list below it.
export function standings(turnTo) {
  const podium = h('ol.podium', { 'aria-label': t('topThree') });
  const body = h('div', {});
  const foot = h('div', {});
  let scores = new Map();
  let paging;

  // The buttons outlive updates, so that one in mid-click is not replaced.
  function showPager(page, hasMore) {
    if (paging === `${page} ${hasMore}`) return;
    paging = `${page} ${hasMore}`;
    fill(foot, pager(page, hasMore, turnTo));
  }

  // A score that differs from the one last shown is lit for a moment.
  const drawn = (draw) => (entry) => {
    const element = draw(entry);
    if (scores.has(entry?.ref) && scores.get(entry.ref) !== entry.effectiveScore) element.classList.add('changed');
    return element;
  };
  const showTop = (entries) => fill(podium, Array.from({ length: STEPS }, (_, place) => drawn(step)(entries[place])));

  // show takes one entry more than a page when another page follows.
  function show(entries, page, whenEmpty) {
    const rows = entries.slice(page ? 0 : STEPS, PAGE_SIZE);
    podium.hidden = page > 0;
    showTop(page ? [] : entries);
    fill(body, rows.length ? h('ol.entries', {}, rows.map(drawn(row))) : empty(entries.length || page ? t('noMore') : whenEmpty));
    showPager(page, entries.length > PAGE_SIZE);
    scores = new Map(entries.map((entry) => [entry.ref, entry.effectiveScore]));
  }

  // clear shows a state in place of the entries.
  function clear(state) {
    scores = new Map();
    showTop([]);
    showPager(0, false);
    fill(body, state);
  }

  return { podium, list: [body, foot], show, clear };
}
