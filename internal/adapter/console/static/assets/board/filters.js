import { path, request } from '../shared/api.js';
import { fill, h, options } from '../shared/dom.js';
import { periodName } from '../shared/format.js';
import { t } from '../shared/language.js';

// filters is the period picker and the region form. They report to choose.
export function filters(choose) {
  const period = h('select', { name: 'period', 'aria-label': t('period'), onchange: () => choose({ period: period.value }) });
  const scope = h('select', { name: 'scope', 'aria-label': t('region'), onchange: () => code.value && filter() },
    options([['province', t('province')], ['city', t('city')]]));
  const code = h('input', {
    name: 'region', type: 'search', maxlength: 32, placeholder: t('regionCode'), 'aria-label': t('filter'),
    oninput: () => code.value || filter(), onchange: filter,
  });

  function filter(event) {
    event?.preventDefault();
    choose({ province: '', city: '', [scope.value]: code.value.trim() });
  }

  // asked tells the latest request for periods from earlier ones.
  let asked;

  async function showPeriods(slug, current, picked) {
    const list = (keys) => fill(period, options([
      ['', t('currentPeriod')],
      ...[...new Set([...keys, picked])].filter((key) => key && (key !== current || key === picked)).map((key) => [key, periodName(key)]),
    ], picked ?? ''));
    list([]);
    const mine = (asked = request(path`/leaderboard/${slug}/periods?limit=60`));
    const { periods = [], code: refusal } = await mine.catch((error) => error);
    if (mine !== asked) return;
    list(periods.map(({ key }) => key));
    // A reader instance serves neither past periods nor regions, so the filters
    // stay only to undo one that came with the link.
    element.hidden = refusal === 'not_on_reader' && !picked && !code.value;
  }

  function showRegion({ province, city }) {
    if (province || city) scope.value = city ? 'city' : 'province';
    code.value = province ?? city ?? '';
  }

  const element = h('div.filters', {}, period, h('form.joined', { onsubmit: filter }, scope, code));
  return { element, showPeriods, showRegion };
}
