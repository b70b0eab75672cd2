// The public page.
import { path, query, request } from '../shared/api.js';
import { fill, h, keepingFocus } from '../shared/dom.js';
import { boardName, digits, periodName } from '../shared/format.js';
import { t, term, useTexts } from '../shared/language.js';
import { brand, preferences } from '../shared/masthead.js';
import { empty, failed, loading } from '../shared/states.js';
import { boardTexts } from '../texts/board.js';
import { chosen, linkTo } from './choice.js';
import { countdown } from './countdown.js';
import { follow } from './feed.js';
import { filters } from './filters.js';
import { PAGE_SIZE, standings } from './standings.js';

const RETRY_MS = 5000;

useTexts(boardTexts);

const tabs = h('nav.tabs', { 'aria-label': t('boards') });
const title = h('h1', {}, t('leaderboard'));
const summary = h('p.summary', {});
const signal = h('span.signal', { role: 'status' });
const rule = h('p.rule', {});
const clock = countdown();
const filter = filters(choose);
const table = standings((page) => choose({ page }));

// stop ends whatever is keeping the page up to date.
let stop = () => {};

function choose(changes) {
  if (linkTo(changes) === location.pathname + location.search) return;
  history.pushState(null, '', linkTo(changes));
  open();
}

function showSignal(state) {
  if (signal.dataset.state === state) return;
  signal.dataset.state = state;
  fill(signal, state && term('signal', state));
}

function showTabs(boards, current) {
  keepingFocus(tabs, () => fill(tabs, boards.map(({ slug }) =>
    h('button', { name: slug, 'aria-current': slug === current && 'page', onclick: () => choose({ board: slug, period: '' }) }, boardName(slug)))));
  const tab = tabs.querySelector('[aria-current]');
  if (tab) tabs.scrollLeft = tab.offsetLeft - (tabs.clientWidth - tab.clientWidth) / 2;
}

function showNothing(state) {
  table.clear(state);
  clock.show(null);
  fill(summary);
  showSignal('');
}

// open finds the chosen board, or the first enabled one, and keeps looking while there is none.
async function open(state = loading()) {
  stop();
  let timer;
  const mine = (stop = () => clearTimeout(timer));
  if (state) showNothing(state);
  const { boards = [], error } = await request('/leaderboard').catch((error) => ({ error }));
  if (stop !== mine) return;
  const choice = chosen();
  const board = boards.find(({ slug }) => slug === choice.board?.toLowerCase()) ?? boards[0];
  showTabs(boards, board?.slug);
  fill(title, board ? boardName(board.slug) : t('leaderboard'));
  fill(rule, board && term('rule', board.formula));
  document.title = board ? `${boardName(board.slug)} · ${t('leaderboard')}` : t('leaderboard');
  if (!board) {
    filter.element.hidden = true;
    showNothing(error ? failed(error, open) : empty(t('noBoards')));
    timer = setTimeout(open, RETRY_MS, null);
    return;
  }
  if (choice.board && choice.board.toLowerCase() !== board.slug) history.replaceState(null, '', linkTo({ board: '', period: '' }));
  watch(board, chosen());
}

function watch(board, { period, province, city, page }) {
  const url = path`/leaderboard/${board.slug}`;
  const search = query({ period, province, city, limit: PAGE_SIZE + 1, offset: page * PAGE_SIZE });
  const region = province ?? city;
  let current = board.period.key;
  let shown = false;
  filter.showRegion({ province, city });
  filter.showPeriods(board.slug, current, period);

  function onList(list, streaming) {
    if (!period && list.period.key !== current) filter.showPeriods(board.slug, (current = list.period.key));
    shown = true;
    table.show(list.rankings, page, region ? t('emptyRegion', { region }) : t('emptyBoard'));
    clock.show(list.period);
    fill(summary, [periodName(list.period.key), region, t('ranked', { count: digits(list.totalCount) })].filter(Boolean).join(' · '));
    showSignal(list.period.status !== 'OPEN' ? '' : streaming ? 'live' : 'polling');
  }

  function onError(error) {
    if (error.code === 'board_disabled' || error.code === 'board_not_found') {
      stop();
      const timer = setTimeout(open, shown ? 0 : RETRY_MS);
      stop = () => clearTimeout(timer);
    }
    if (shown) showSignal('offline');
    else showNothing(failed(error, open));
  }

  stop = follow({ url: `${url}?${search}`, streamUrl: !period && `${url}/stream?${search}`, onList, onError });
}

fill(document.body,
  h('header.masthead', {}, brand(t('leaderboard'), '/'), tabs, preferences()),
  h('main', {},
    h('div.lead', {},
      h('section.stage', {}, h('div.heading', {}, h('div', {}, h('div.titled', {}, title, signal), summary), clock.element), table.podium),
      rule),
    h('section.card.standings', {}, filter.element, table.list)));
addEventListener('popstate', () => open());
open();
