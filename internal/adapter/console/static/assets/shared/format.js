import { locale, t, term } from './language.js';

export const NONE = '–';

// digits groups a number, or a string of digits, and never rounds it.
export function digits(value) {
  if (value === null || value === undefined) return NONE;
  return String(value).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

// brief rounds a number to fit a chart's axis.
export const brief = new Intl.NumberFormat(locale, { notation: 'compact', maximumFractionDigits: 1 }).format;

const dateAndTime = new Intl.DateTimeFormat(locale, {
  year: 'numeric', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23',
});

// moment is an instant in the reader's own time zone.
export const moment = (instant) => (instant ? dateAndTime.format(new Date(instant)) : NONE);

// span is a length of time as days and hh:mm:ss.
export function span(milliseconds) {
  const days = Math.floor(milliseconds / 86_400_000);
  const clock = new Date(milliseconds).toISOString().slice(11, 19);
  return days ? t('daysAndClock', { days, clock }) : clock;
}

export const boardName = (slug) => term('board', slug);

export const periodName = (key) => term('period', key);
