import { h } from '../shared/dom.js';
import { NONE, moment } from '../shared/format.js';
import { t, term } from '../shared/language.js';
import { empty } from '../shared/states.js';
import { get } from './session.js';
import { PAGE_SIZE, card, paged, table } from './widgets.js';

function described(details) {
  const pairs = Object.entries(details ?? {})
    .filter(([, value]) => value !== '')
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return pairs.length > 0 && h('code.muted', {}, pairs.join(', '));
}

export const audit = () => card(t('changes'), null, paged(async (offset) => {
  const { entries, totalCount } = await get(`/audit?limit=${PAGE_SIZE}&offset=${offset}`);
  const content = !entries.length ? empty(t('noChanges')) : table(entries, [
    [t('action'), ({ action, target }) => [h('strong', {}, term('action', action)), h('small', {}, target)], 'roomy'],
    [t('actor'), ({ actor }) => actor || NONE, 'roomy'],
    [t('time'), ({ at }) => moment(at), 'roomy'],
    [t('details'), ({ details }) => described(details), 'wide'],
  ]);
  return { content, hasMore: totalCount > offset + PAGE_SIZE };
}));
