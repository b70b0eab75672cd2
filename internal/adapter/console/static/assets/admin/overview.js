import { path, request } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { NONE, brief, digits, moment, periodName } from '../shared/format.js';
import { t, term } from '../shared/language.js';
import { badge } from '../shared/ranking.js';
import { empty } from '../shared/states.js';
import { barChart } from './charts.js';
import { get } from './session.js';
import { card, panel, perBoard, tile } from './widgets.js';

const SAMPLE_MS = 2000;
const SAMPLES_KEPT = 6;
const TONES = { ok: 'good', up: 'good', degraded: 'warn', unavailable: 'bad', down: 'bad' };

const condition = (value) => badge(term('health', value), TONES[value]);

// repeating reloads a panel for as long as it is on the page.
function repeating(draw) {
  const element = panel(draw);
  async function again() {
    if (!element.isConnected) return;
    if (!document.hidden) await element.reload();
    setTimeout(again, SAMPLE_MS);
  }
  setTimeout(again, SAMPLE_MS);
  return element;
}

function figures() {
  let samples = [];
  return repeating(async () => {
    const now = await get('/overview');
    samples = [...samples, { position: now.position, at: performance.now() }].slice(-SAMPLES_KEPT);
    const seconds = (samples.at(-1).at - samples[0].at) / 1000;
    const rate = seconds ? digits((Math.max(0, now.position - samples[0].position) / seconds).toFixed(1)) : NONE;
    return h('div.tiles', {},
      tile(t('members'), digits(now.members)),
      tile(t('eventRate'), rate, t('logPosition', { position: digits(now.position) })),
      tile(t('lag'), t('seconds', { seconds: now.lagSeconds.toFixed(2) }), t('lagNote')),
      tile(t('lastRefresh'), age(now), now.lastRefreshedAt && moment(now.lastRefreshedAt)),
      tile(t('backlog'), digits(now.outboxBacklog), t('backlogNote')),
      tile(t('section.rejected'), digits(now.rejectedEvents)));
  });
}

function age({ now, lastRefreshedAt }) {
  if (!lastRefreshedAt) return t('never');
  const minutes = Math.floor((Date.parse(now) - Date.parse(lastRefreshedAt)) / 60_000);
  return minutes < 1 ? t('justNow') : t('minutesAgo', { minutes: digits(minutes) });
}

const health = () => repeating(async () => {
  const { status, details } = await request('/health/ready', { tolerate: 503 });
  return card(t('health'), condition(status),
    h('dl.facts', {}, Object.entries(details).map(([part, state]) => h('div', {}, h('dt', {}, term('part', part)), h('dd', {}, condition(state))))));
});

const distribution = (slug) => panel(async () => {
  const { buckets, period, totalCount } = await get(path`/leaderboard/${slug}/distribution`);
  if (!buckets.length) return empty(t('emptyBoard'));
  return [
    barChart(t('distribution'), buckets.map(({ from, to, count }) => ({
      label: `≥${brief(from)}`, value: count, description: t('bucket', { from: digits(from), to: digits(to), count: digits(count) }),
    }))),
    h('small.caption', {}, t('distributionNote', { period: periodName(period.key), count: digits(totalCount) })),
  ];
});

export const overview = () => [
  figures(),
  h('div.split', {},
    panel(async () => {
      const { boards } = await get('/boards');
      const { picker, view } = perBoard(boards.map(({ slug }) => slug), distribution);
      return card(t('distribution'), picker, view);
    }),
    health()),
];
