import { path, query } from '../shared/api.js';
import { h, options } from '../shared/dom.js';
import { NONE, digits, moment, periodName } from '../shared/format.js';
import { t, term } from '../shared/language.js';
import { badge } from '../shared/ranking.js';
import { empty } from '../shared/states.js';
import { dialog } from './forms.js';
import { call, download, get } from './session.js';
import { PAGE_SIZE, actions, button, card, paged, panel, perBoard, table, toast } from './widgets.js';

const TONES = { OPEN: 'good', CLOSED: 'warn' };

// revisionOf is a period's revision: a picker, newest first, when there are several.
function revisionOf({ key, revision }) {
  if (revision <= 1) return revision || NONE;
  const numbers = Array.from({ length: revision }, (_, i) => [revision - i, revision - i]);
  return h('select', { name: `revision-${key}`, 'aria-label': t('revision') }, options(numbers));
}

// warning says that a period is outdated, or may be, and why.
function warning({ outdated, outdatedCauses, pendingCauses }) {
  const causes = [...new Set([...outdatedCauses, ...pendingCauses])].map((cause) => term('cause', cause));
  if (!outdated && !causes.length) return null;
  return [outdated ? badge(t('outdated'), 'bad') : badge(t('mayBeOutdated'), 'warn'), h('small', {}, causes.join(' · '))];
}

// revise shows what a revision would change, and then makes that very one.
async function revise(slug, key, done) {
  const url = path`/boards/${slug}/periods/${key}/revise`;
  const { changed, digest, totalCount, oldPrizeTotal, prizeTotal } = await call('POST', `${url}?limit=1`, { dryRun: true });
  if (!changed) return toast(t('nothingToRevise'));
  return dialog({
    title: `${t('revise')}: ${periodName(key)}`, verb: t('revise'), fields: [{ name: 'reason' }], done,
    note: t('reviseNote', { count: digits(totalCount), before: digits(oldPrizeTotal), after: digits(prizeTotal) }),
    save: ({ reason }) => call('POST', url, { reason, expectDigest: digest, expectPrizeTotal: prizeTotal }),
  });
}

function controls(slug, { key, status, revision, prizeTotal, picker }, done) {
  const save = () => {
    const picked = status === 'FINALIZED' && (picker.value ?? revision);
    const url = path`/leaderboard/${slug}/export?` + query({ format: 'csv', bom: true, period: key, revision: picked });
    return download(url, `${slug}-${key}${picked ? `-r${picked}` : ''}.csv`);
  };
  const saveAwards = () => {
    const picked = picker.value ?? revision;
    return download(path`/boards/${slug}/periods/${key}/awards?format=xlsx&revision=${picked}`, `${slug}-${key}-r${picked}-awards.xlsx`);
  };
  return actions(
    status === 'FINALIZED' && button(`revise-${key}`, t('revise'), () => revise(slug, key, done)),
    (prizeTotal > 0 || revision > 1) && button(`awards-${key}`, t('downloadAwards'), saveAwards),
    button(`csv-${key}`, t('downloadCsv'), save));
}

const stored = (slug) => paged(async (offset, reload) => {
  const reply = await get(path`/boards/${slug}/periods?limit=${PAGE_SIZE}&offset=${offset}`);
  const rows = reply.periods.map((period) => ({ ...period, picker: revisionOf(period) }));
  const content = !rows.length ? empty(t('noPeriods')) : table(rows, [
    [t('period'), ({ key, lastRefreshedAt }) => [h('strong', {}, periodName(key)), h('small', {}, t('storedAt', { time: moment(lastRefreshedAt) }))]],
    [t('status'), (period) => [badge(term('status', period.status), TONES[period.status]), ' ', warning(period)]],
    [t('rankedMembers'), ({ totalCount }) => digits(totalCount)],
    [t('revision'), ({ picker }) => picker],
    ['', (period) => controls(slug, period, reload), 'compact'],
  ]);
  return { content, hasMore: reply.hasMore };
});

export const periods = () => panel(async () => {
  const { boards } = await get('/boards');
  const { picker, view } = perBoard(boards.map(({ slug }) => slug), stored);
  return card(t('storedPeriods'), picker, view);
});
