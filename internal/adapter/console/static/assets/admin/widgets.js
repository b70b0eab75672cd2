// The building blocks of the console's sections.
import { fill, h, keepingFocus, options } from '../shared/dom.js';
import { boardName } from '../shared/format.js';
import { t } from '../shared/language.js';
import { pager } from '../shared/pager.js';
import { explain, failed, loading } from '../shared/states.js';

const TOAST_MS = 5000;

export const PAGE_SIZE = 20;

export const toasts = h('div.toasts', { role: 'status' });

export function toast(message, tone) {
  const note = h('p.toast', { class: tone }, message);
  fill(toasts, note);
  setTimeout(() => note.remove(), TOAST_MS);
}

// attempt makes an event listener of some work. Its control ignores input until
// the work is done, and a failure is reported.
export const attempt = (work, report = (error) => toast(explain(error), 'bad')) => async (event) => {
  event.preventDefault();
  const control = event.currentTarget;
  if (control.hasAttribute('aria-busy')) return;
  control.setAttribute('aria-busy', 'true');
  try {
    await work();
  } catch (error) {
    report(error);
  }
  control.removeAttribute('aria-busy');
};

export const button = (name, label, work, style) => h('button', { name, type: 'button', class: style, onclick: attempt(work) }, label);

// toggle is a switch that moves only once the change is saved.
export function toggle(name, label, on, save) {
  const control = h('button.switch', {
    name, role: 'switch', 'aria-label': label, 'aria-checked': String(on),
    onclick: attempt(async () => {
      await save(!on);
      on = !on;
      control.setAttribute('aria-checked', on);
      toast(t('saved'));
    }),
  });
  return control;
}

// panel shows what draw resolves to, or that it is loading or has failed.
// reload draws it again, and only the latest drawing counts.
export function panel(draw) {
  const element = h('div.panel', {}, loading());
  let turn = 0;
  element.reload = async () => {
    const mine = ++turn;
    const content = await draw(element.reload).catch((error) => failed(error, element.reload));
    if (mine === turn) keepingFocus(element, () => fill(element, content));
  };
  element.reload();
  return element;
}

// paged is a panel whose draw takes an offset and resolves to {content, hasMore}.
export function paged(draw) {
  let page = 0;
  return panel(async (reload) => {
    const { content, hasMore } = await draw(page * PAGE_SIZE, reload);
    return [content, pager(page, hasMore, (to) => {
      page = to;
      reload();
    })];
  });
}

// perBoard is a picker of boards, and what draw makes of the one picked.
export function perBoard(slugs, draw) {
  const view = h('div.panel', {}, draw(slugs[0]));
  const picker = h('select', { name: 'board', 'aria-label': t('board'), onchange: () => fill(view, draw(picker.value)) },
    options(slugs.map((slug) => [slug, boardName(slug)])));
  return { picker, view, redraw: () => fill(view, draw(picker.value)) };
}

export const actions = (...controls) => h('div.actions', {}, controls);

export const card = (title, controls, ...content) =>
  h('section.card', {}, h('header', {}, h('h2', {}, title), actions(controls)), content);

export const tile = (label, value, ...notes) =>
  h('div.card.tile', {}, h('span.muted', {}, label), h('strong', {}, value), notes.map((note) => h('small', {}, note)));

// table takes columns of [heading, cell of a row, class]. On a phone each row
// becomes a block whose cells carry their headings.
export const table = (rows, columns) =>
  h('table', {},
    h('thead', {}, h('tr', {}, columns.map(([heading, , style]) => h('th', { scope: 'col', class: style }, heading)))),
    h('tbody', {}, rows.map((row) =>
      h('tr', {}, columns.map(([heading, cell, style]) => h('td', { class: style, 'data-label': heading }, cell(row)))))));
