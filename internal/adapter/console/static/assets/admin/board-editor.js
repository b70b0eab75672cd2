import { path } from '../shared/api.js';
import { boardName } from '../shared/format.js';
import { t } from '../shared/language.js';
import { dialog, whole } from './forms.js';
import { call, get } from './session.js';

const isTeam = ({ formula }) => formula === 'team';
const isSeason = ({ window }) => window === 'season';
const isRolling = ({ window }) => window === 'rolling';
const isRollingSum = (values) => isRolling(values) && values.formula === 'sum';

const fields = (board) => [
  { name: 'slug', required: true, disabled: Boolean(board), pattern: String.raw`[a-z0-9][a-z0-9_\-]{0,63}` },
  { name: 'timeZone', required: true },
  { name: 'formula', choices: ['sum', 'best', 'latest', 'count', 'team'] },
  { name: 'metric', required: true, when: (values) => !isTeam(values) },
  { name: 'window', choices: ['day', 'week', 'month', 'year', 'rolling', 'season', 'all'], disabled: board?.builtIn },
  whole('days', 1, 90, { when: isRolling }),
  { name: 'startAt', type: 'datetime-local', step: 1, required: true, when: isSeason },
  { name: 'endAt', type: 'datetime-local', step: 1, required: true, when: isSeason },
  { name: 'aggregate', choices: ['sum', 'min', 'max'], when: isRollingSum },
  { name: 'weights', pattern: String.raw`\d+([,，\s]+\d+)*`, when: isRollingSum },
  { name: 'order', choices: ['desc', 'asc'] },
  { name: 'ties', choices: ['shared', 'dense', 'earliest'] },
  { name: 'grace', blank: '' },
  { name: 'everyDay', type: 'checkbox', when: isRollingSum },
  { name: 'countOwn', type: 'checkbox', when: isTeam },
  { name: 'hold', type: 'checkbox' },
];

// wallClock is an instant as a datetime-local input holds it: in the browser's zone.
function wallClock(instant) {
  const at = new Date(instant);
  return instant && new Date(at - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

// instantOf is the reverse of wallClock. A time that was not edited stays exactly
// as stored: the input drops fractions of a second, and an hour can occur twice.
const instantOf = (typed, stored) => typed && (Date.parse(typed) === Date.parse(wallClock(stored)) ? stored : new Date(typed));

// editBoard redefines a board, or makes one when board is null.
export function editBoard(board, boards, done) {
  const defaults = { metric: 'planting', window: 'week', days: 7, timeZone: boards.find(({ slug }) => slug === 'daily').timeZone };
  dialog({
    title: board ? t('editNamed', { name: boardName(board.slug) }) : t('newBoard'),
    fields: fields(board),
    values: { ...defaults, ...board, startAt: wallClock(board?.startAt), endAt: wallClock(board?.endAt), weights: board?.weights?.join(', ') },
    done,
    async save({ slug, startAt, endAt, weights, ...rules }) {
      // PUT would replace a board of the same name without a word.
      if (!board && (await get('/boards')).boards.some((other) => other.slug === slug)) throw new Error(t('slugTaken', { slug }));
      await call('PUT', path`/boards/${slug}`, {
        ...rules, startAt: instantOf(startAt, board?.startAt), endAt: instantOf(endAt, board?.endAt),
        weights: weights?.match(/\d+/g).map(Number),
      });
    },
  });
}
