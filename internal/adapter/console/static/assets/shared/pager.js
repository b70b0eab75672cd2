import { h } from './dom.js';
import { t } from './language.js';

// pager is the buttons that lead from a page, counted from 0, to its neighbours.
export const pager = (page, hasMore, go) =>
  (page > 0 || hasMore) && h('div.pager', {},
    h('button', { name: 'previous', disabled: page === 0, onclick: () => go(page - 1) }, t('previousPage')),
    h('span.muted', {}, t('page', { page: page + 1 })),
    h('button', { name: 'next', disabled: !hasMore, onclick: () => go(page + 1) }, t('nextPage')));
