import { path } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { NONE, boardName, digits, periodName } from '../shared/format.js';
import { t } from '../shared/language.js';
import { avatar, badge, movement, name, nameOf } from '../shared/ranking.js';
import { empty } from '../shared/states.js';
import { rankChart } from './charts.js';
import { dialog } from './forms.js';
import { call, get } from './session.js';
import { PAGE_SIZE, actions, button, card, paged, panel, perBoard, tile } from './widgets.js';

const HIDING = [{ name: 'reason' }, { name: 'voidScores', type: 'checkbox' }];

const addressOf = (userId) => path`#members?id=${userId}`;

const link = (userId, label) => (userId ? h('a', { href: addressOf(userId) }, label) : label);

function moderation({ userId, hidden }, done) {
  const confirmed = (control, verb, note, method, url, style, fields) => button(control, verb, () => dialog({
    title: `${verb}: ${userId}`, note, verb, fields, danger: style === 'danger', save: (values) => call(method, url, fields && values), done,
  }), style);
  const url = path`/members/${userId}`;
  return actions(
    hidden
      ? confirmed('unhide', t('unhide'), t('unhideNote'), 'DELETE', `${url}/hidden`)
      : confirmed('hide', t('hide'), t('hideNote'), 'PUT', `${url}/hidden`, undefined, HIDING),
    confirmed('erase', t('erase'), t('eraseNote'), 'DELETE', url, 'danger'));
}

function profile(member, changed) {
  const identity = { ...member.profile, userId: member.userId };
  const facts = [
    [t('memberId'), member.userId],
    [t('referrer'), link(member.referrerId, member.referrerId ?? NONE)],
    [t('province'), identity.provinceCode || NONE],
    [t('city'), identity.cityCode || NONE],
  ];
  return h('section.card.profile', {},
    h('header', {},
      h('h2', {}, avatar(identity), name(identity), member.hidden && badge(t('hidden'), 'warn'), member.erased && badge(t('erased'), 'bad')),
      moderation(member, changed)),
    h('dl.facts', {}, facts.map(([label, value]) => h('div', {}, h('dt', {}, label), h('dd', {}, value)))));
}

const standing = (entry) => tile(
  `${boardName(entry.type.toLowerCase())} · ${periodName(entry.period.key)}`,
  entry.rank === null ? t('unranked') : [t('rankNumber', { rank: digits(entry.rank) }), ' ', movement(entry)],
  t('scoreIs', { score: digits(entry.effectiveScore) }),
  entry.rank !== null && t('topPercent', { percent: entry.topPercent, count: digits(entry.totalCount) }),
  entry.toNextRank !== null && t('toNextRank', { gap: digits(entry.toNextRank) }));

const ranks = (userId) => (slug) => panel(async () => {
  const { standings } = await get(path`/leaderboard/${slug}/users/${userId}/history`);
  if (standings.every(({ rank }) => rank === null)) return empty(t('noRanks'));
  return rankChart(t('rankByPeriod'), standings.reverse().map(({ period, rank }) => ({
    label: periodName(period.key).replace(/^\d{4}-(?=...)/, ''), value: rank, description: `${periodName(period.key)}: ${rank ?? t('unranked')}`,
  })));
});

const team = (direct) => h('li.entry', { class: direct.subtracted && 'subtracted' },
  avatar(direct),
  h('span.who', {}, link(direct.userId, h('bdi', {}, nameOf(direct))), direct.nickname && h('small', {}, direct.userId)),
  direct.subtracted && badge(t('subtracted'), 'warn'),
  h('span.score', {}, digits(direct.teamPlanting)));

const teams = (userId) => (slug) => paged(async (offset) => {
  const reply = await get(path`/leaderboard/${slug}/users/${userId}/team?limit=${PAGE_SIZE}&offset=${offset}`);
  const [total, largest, score] = [reply.totalTeamPlanting, reply.maxDirectTeamPlanting, reply.effectiveScore].map(digits);
  return {
    content: reply.teams.length
      ? [h('p.sum', {}, `${t('teamFigures', { total, largest })} = ${score}`), h('ol', {}, reply.teams.map(team))]
      : empty(t('noTeams')),
    hasMore: reply.totalCount > offset + PAGE_SIZE,
  };
});

function boardCard(title, standings, draw) {
  if (!standings.length) return null;
  const { picker, view } = perBoard(standings.map(({ type }) => type.toLowerCase()), draw);
  return card(title, picker, view);
}

const dossier = (userId) => panel(async (reload) => {
  const member = await get(path`/members/${userId}`).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  if (!member) return h('div.card', {}, empty(t('noSuchMember', { userId })));
  const { boards } = await get(path`/members/${userId}/standings`);
  return h('div.stack', {},
    profile(member, reload),
    h('div.tiles', {}, boards.map(standing)),
    h('div.split', {},
      boardCard(t('rankByPeriod'), boards, ranks(userId)),
      boardCard(t('directTeams'), boards.filter((entry) => 'totalTeamPlanting' in entry), teams(userId))));
});

export function members(parameters) {
  const userId = parameters.get('id');
  const input = h('input', { name: 'member', value: userId, required: true, autocomplete: 'off', placeholder: t('memberId'), 'aria-label': t('memberId') });
  const result = userId ? dossier(userId) : h('div.card', {}, empty(t('enterMember')));
  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim() === userId) result.reload();
    else location.hash = addressOf(input.value.trim());
  }
  return [h('form.joined.search', { role: 'search', onsubmit }, input, h('button.primary', { name: 'find' }, t('lookUp'))), result];
}
