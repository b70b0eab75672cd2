import { h } from '../shared/dom.js';
import { NONE, moment } from '../shared/format.js';
import { t, term } from '../shared/language.js';
import { empty } from '../shared/states.js';
import { get } from './session.js';
import { PAGE_SIZE, card, paged, table } from './widgets.js';

const shown = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

function described({ details, changes }) {
  const changed = Object.entries(changes)
    .map(([name, change]) => `${name}: ${change.old === null ? '' : `${shown(change.old)} → `}${shown(change.new ?? NONE)}`);
  const others = Object.entries(details ?? {})
    .filter(([name, value]) => value !== '' && !(name in changes))
    .map(([name, value]) => `${name}: ${shown(value)}`);
  const pairs = [...changed, ...others];
  return pairs.length > 0 && h('code.muted', {}, pairs.join(', '));
}

export const audit = () => card(t('changes'), null, paged(async (offset) => {
  const { entries, totalCount } = await get(`/audit?limit=${PAGE_SIZE}&offset=${offset}`);
  const content = !entries.length ? empty(t('noChanges')) : table(entries, [
    [t('action'), ({ action, target }) => [h('strong', {}, term('action', action)), h('small', {}, target)], 'roomy'],
    [t('actor'), ({ actor }) => actor || NONE, 'roomy'],
    [t('time'), ({ at }) => moment(at), 'roomy'],
    [t('details'), described, 'wide'],
  ]);
  return { content, hasMore: totalCount > offset + PAGE_SIZE };
}));
