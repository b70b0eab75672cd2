// Charts are placed in percentages across and pixels down, so that they fill
// any width while their text keeps its size.
import { h, svg } from '../shared/dom.js';
import { brief } from '../shared/format.js';

const HEIGHT = 220;
const TOP = 24;
const BASE = HEIGHT - 26;
const MOST_LABELS = 6;

// across is a position within a slot, when count slots share the width.
const across = (slot, count) => `${(100 * slot) / count}%`;

function chart(title, points, marks) {
  const every = Math.ceil(points.length / MOST_LABELS);
  const spoken = points.map(({ description }) => description).join('; ');
  return h('div.chart', {}, svg('svg', { width: '100%', height: HEIGHT, role: 'img', 'aria-label': `${title}. ${spoken}` },
    [TOP, (TOP + BASE) / 2, BASE].map((y) => svg('line.grid', { x1: 0, x2: '100%', y1: y, y2: y })),
    marks,
    points.map(({ label }, i) => i % every === 0 && svg('text', { x: across(i + 0.5, points.length), y: HEIGHT - 6 }, label))));
}

const figure = (x, y, value) => svg('text.figure', { x, y: y - 8 }, brief(value));

// barChart draws points of {label, value, description}.
export function barChart(title, points) {
  const most = Math.max(1, ...points.map(({ value }) => value));
  const count = points.length;
  return chart(title, points, points.map(({ value, description }, i) => {
    const height = value && Math.max(2, ((BASE - TOP) * value) / most);
    return [
      svg('rect', { x: across(i + 0.14, count), width: across(0.72, count), y: BASE - height, height, rx: 4 }, svg('title', {}, description)),
      (count <= 12 || value === most) && figure(across(i + 0.5, count), BASE - height, value),
    ];
  }));
}

// rankChart draws the best rank at the top. A null value breaks the line.
export function rankChart(title, points) {
  const ranks = points.map(({ value }) => value).filter((rank) => rank !== null);
  const best = Math.min(...ranks);
  const range = Math.max(...ranks) - best;
  const spots = points.map(({ value }, i) => value !== null && {
    x: across(i + 0.5, points.length), y: TOP + (BASE - TOP) * (range ? (value - best) / range : 0.5),
  });
  return chart(title, points, [
    spots.map((to, i) => to && spots[i - 1] && svg('line.trend', { x1: spots[i - 1].x, y1: spots[i - 1].y, x2: to.x, y2: to.y })),
    spots.map((spot, i) => spot && [
      svg('circle', { cx: spot.x, cy: spot.y, r: 4 }, svg('title', {}, points[i].description)),
      figure(spot.x, spot.y - 2, points[i].value),
    ]),
  ]);
}
