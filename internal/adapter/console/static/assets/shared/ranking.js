// The pieces of a ranked list.
import { h } from './dom.js';
import { NONE, digits } from './format.js';
import { t } from './language.js';

export const nameOf = (member) => member.nickname || member.userId || t('unnamed');

export const badge = (text, tone) => h('span.badge', { class: tone }, text);

// avatar is an initial on a colour that the member keeps. A member's own picture
// lies on another host, which would learn of every visitor, so it is not loaded.
export function avatar(member) {
  const initial = nameOf(member).match(/[\p{L}\p{N}\p{Extended_Pictographic}]/u)?.[0] ?? '?';
  const circle = h('span.avatar', { class: member.isVirtual && 'virtual', 'aria-hidden': 'true' }, initial.toUpperCase());
  const hue = [...(member.ref ?? member.userId ?? '')].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0) * 47) % 359, 0);
  circle.style.setProperty('--hue', hue);
  return circle;
}

export function movement({ rankChange }) {
  if (!rankChange) return null;
  const places = Math.abs(rankChange);
  const [tone, arrow, label] = rankChange > 0 ? ['up', '▲', t('movedUp', { places })] : ['down', '▼', t('movedDown', { places })];
  return h('span.movement', { class: tone, role: 'img', title: label, 'aria-label': label }, arrow, places);
}

// The name is isolated, so that right-to-left text in it cannot reorder its row.
export const name = (member) => h('bdi.name', { title: nameOf(member) }, nameOf(member));

export const virtualLabel = (entry) => entry.isVirtual && badge(t('virtual'), 'virtual');

export function score({ effectiveScore }) {
  const text = digits(effectiveScore);
  return h('span.score', { class: text.length > 9 && 'long' }, text);
}

const teamFigures = (entry) =>
  !entry.isVirtual && entry.totalTeamPlanting !== undefined && h('small', {},
    t('teamFigures', { total: digits(entry.totalTeamPlanting), largest: digits(entry.maxDirectTeamPlanting) }));

export const row = (entry) =>
  h('li.entry', {},
    h('span.rank', {}, entry.rank ?? NONE),
    avatar(entry),
    h('span.who', {}, name(entry), virtualLabel(entry), teamFigures(entry)),
    movement(entry),
    score(entry));
