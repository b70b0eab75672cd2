import { path, request } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { NONE, boardName, digits } from '../shared/format.js';
import { t, term } from '../shared/language.js';
import { row } from '../shared/ranking.js';
import { empty } from '../shared/states.js';
import { BUILT_IN, editAccount, generateAccounts } from './account-editor.js';
import { dialog, form, whole } from './forms.js';
import { call, get } from './session.js';
import { PAGE_SIZE, actions, button, card, paged, panel, perBoard, table, toast, toggle } from './widgets.js';

// merged reads the public route, and so shows just what a visitor sees.
const merged = (slug) => panel(async () => {
  const { rankings } = await request(path`/leaderboard/${slug}?limit=100`);
  return rankings.length ? h('ol.entries.preview', { tabindex: 0, 'aria-label': t('preview') }, rankings.map(row)) : empty(t('emptyBoard'));
});

const settings = (changed) => panel(async () => card(t('virtualRanking'), null, form({
  fields: [{ name: 'virtualRankingEnabled', type: 'checkbox' }, whole('virtualAccountCount', 0, 100)],
  values: await get('/leaderboard/config'),
  buttons: h('button.primary', { name: 'save' }, t('save')),
  async save({ virtualRankingEnabled: enabled, virtualAccountCount: accountCount }) {
    await call('POST', '/leaderboard/config/virtual-ranking', { enabled, accountCount });
    toast(t('saved'));
    changed();
  },
})));

const remove = ({ id, displayName }, done) => dialog({
  title: t('deleteNamed', { name: displayName }), note: t('cannotBeUndone'), verb: t('delete'), danger: true,
  save: () => call('DELETE', `/virtual-accounts/${id}`), done,
});

const listing = (page, changed) => table(page, [
  [t('field.displayName'), (account) => [h('bdi.title', {}, account.displayName), h('small', {}, term('accountType', account.accountType))]],
  [t('score'), (account) => [h('strong', {}, digits(account.currentScore)), h('small', {}, `${digits(account.minScore)} – ${digits(account.maxScore)}`)]],
  [t('boards'), (account) => account.boards?.map(boardName).join(' · ') || NONE],
  [t('active'), ({ id, displayName, isActive }) => toggle(`activate-${id}`, `${t('active')}: ${displayName}`, isActive,
    (on) => call('PATCH', `/virtual-accounts/${id}`, { isActive: on }).then(changed))],
  ['', (account) => actions(
    button(`delete-${account.id}`, t('delete'), () => remove(account, changed), 'danger'),
    button(`edit-${account.id}`, t('edit'), () => editAccount(account, changed)))],
]);

export function accounts() {
  const preview = perBoard(BUILT_IN, merged);
  const list = paged(async (offset) => {
    const { accounts: page, totalCount } = await get(`/virtual-accounts?limit=${PAGE_SIZE}&offset=${offset}`);
    return { content: page.length ? listing(page, changed) : empty(t('noAccounts')), hasMore: totalCount > offset + PAGE_SIZE };
  });
  function changed() {
    list.reload();
    preview.redraw();
  }
  return [
    card(t('allAccounts'), [
      button('generate', t('generate'), () => generateAccounts(changed)),
      button('new-account', t('newAccount'), () => editAccount(null, changed), 'primary'),
    ], list),
    h('div.split.reversed', {}, settings(preview.redraw), card(t('preview'), preview.picker, preview.view)),
  ];
}
