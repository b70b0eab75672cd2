import { path } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { boardName } from '../shared/format.js';
import { t, term } from '../shared/language.js';
import { badge } from '../shared/ranking.js';
import { editBoard } from './board-editor.js';
import { dialog, form, whole } from './forms.js';
import { call, get } from './session.js';
import { actions, button, card, panel, table, toast, toggle } from './widgets.js';

const CONFIG = '/leaderboard/config';

// Typing the slug keeps a second click on Delete from confirming this too.
const discardFinal = (slug, done) => dialog({
  title: t('discardFinalNamed', { name: slug }), note: t('discardFinalNote'), verb: t('discardFinal'), danger: true, done,
  fields: [{ name: 'typedSlug', required: true, label: t('typeToConfirm', { slug }) }],
  async save({ typedSlug }) {
    if (typedSlug !== slug) throw new Error(t('typeToConfirm', { slug }));
    await call('DELETE', path`/boards/${slug}?discardFinal=true`);
  },
});

function remove({ slug }, done) {
  let hasFinal = false;
  dialog({
    title: t('deleteNamed', { name: slug }), note: t('deleteBoardNote'), verb: t('delete'), danger: true,
    save: () => call('DELETE', path`/boards/${slug}`).catch((error) => {
      hasFinal = error.code === 'has_final_standings';
      if (!hasFinal) throw error;
    }),
    done: () => (hasFinal ? discardFinal(slug, done) : done()),
  });
}

const list = () => panel(async (reload) => {
  const { boards } = await get('/boards');
  const edit = (board) => () => editBoard(board, boards, reload);
  return card(t('allBoards'), button('new-board', t('newBoard'), edit(null), 'primary'), table(boards, [
    [t('board'), (board) => [h('strong', {}, boardName(board.slug)), ' ', board.hold && badge(t('onHold'), 'warn'), h('small', {}, board.slug)]],
    [t('field.formula'), (board) => [term('formula', board.formula), h('small', {}, board.metric)]],
    [t('field.window'), (board) => [board.days ? t('lastDays', board) : term('window', board.window), h('small', {}, board.timeZone)]],
    [t('enabled'), ({ slug, enabled }) => toggle(`enable-${slug}`, `${t('enabled')}: ${boardName(slug)}`, enabled,
      (on) => call('POST', `${CONFIG}/switch`, { type: slug, enabled: on }))],
    ['', (board) => actions(
      !board.builtIn && button(`delete-${board.slug}`, t('delete'), () => remove(board, reload), 'danger'),
      button(`edit-${board.slug}`, t('edit'), edit(board))), 'corner'],
  ]));
});

async function refreshNow() {
  toast(t('refreshed', await call('POST', `${CONFIG}/refresh`)));
}

const settings = () => panel(async () => {
  const config = await get(CONFIG);
  return card(t('settings'), button('refresh', t('refreshNow'), refreshNow), form({
    fields: [whole('displayLimit', 1, 1000), whole('refreshIntervalMinutes', 1, 1440)],
    values: config,
    buttons: h('button.primary', { name: 'save' }, t('save')),
    async save({ displayLimit: limit, refreshIntervalMinutes: minutes }) {
      if (limit !== config.displayLimit) config.displayLimit = (await call('POST', `${CONFIG}/display-limit`, { limit })).displayLimit;
      if (minutes !== config.refreshIntervalMinutes) {
        config.refreshIntervalMinutes = (await call('POST', `${CONFIG}/refresh-interval`, { minutes })).refreshIntervalMinutes;
      }
      toast(t('saved'));
    },
  }));
});

export const boards = () => [list(), settings()];
