import { h } from '../shared/dom.js';
import { moment } from '../shared/format.js';
import { t } from '../shared/language.js';
import { badge } from '../shared/ranking.js';
import { empty } from '../shared/states.js';
import { call, get } from './session.js';
import { PAGE_SIZE, actions, button, card, paged, table, toast } from './widgets.js';

export const rejected = () => card(t('refusals'), null, paged(async (offset, reload) => {
  const { events, totalCount } = await get(`/rejected-events?limit=${PAGE_SIZE}&offset=${offset}`);
  const retry = (which) => async () => {
    const result = await call('POST', '/rejected-events/retry', which);
    toast(t('retried', result), result.stillRejected > 0 && 'bad');
    await reload();
  };
  const content = !events.length ? empty(t('noRefusals')) : table(events, [
    [t('reason'), ({ code, message, payload }) => [
      badge(code, 'bad'), h('p', {}, message), h('details', {}, h('summary', {}, t('payload')), h('code', {}, payload)),
    ]],
    [t('source'), ({ source, origin, eventId }) => [source, h('small', {}, origin), h('small', {}, eventId)]],
    [t('time'), ({ receivedAt }) => moment(receivedAt), 'roomy'],
    ['', ({ id, code }) => actions(
      button(`retry-like-${id}`, t('retryAlike'), retry({ code })),
      button(`retry-${id}`, t('retry'), retry({ ids: [id] })))],
  ]);
  return { content, hasMore: totalCount > offset + PAGE_SIZE };
}));
