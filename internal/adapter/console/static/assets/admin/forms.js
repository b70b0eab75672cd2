// Forms and dialogs. A field is the attributes of its control, and may also have:
//   choices   the values of a select, which the texts "name.value" describe
//   label     in place of the text "field.name"; the text "hint.name" goes below
//   when      whether it applies, given the other values
//   blank     its value when left empty; without one it is left out
import { fill, h, options } from '../shared/dom.js';
import { t, term } from '../shared/language.js';
import { explain } from '../shared/states.js';
import { actions, attempt } from './widgets.js';

// decimal is a field whose digits are sent as typed, never through a double.
export const decimal = (name, more) => ({ name, inputmode: 'decimal', pattern: String.raw`\d+(\.\d+)?`, ...more });

export const whole = (name, min, max, more) => ({ name, type: 'number', min, max, required: true, ...more });

function build({ choices, label, when, blank, ...attributes }, value) {
  const { name, type } = attributes;
  const control = choices
    ? h('select', attributes, options(choices.map((choice) => [choice, term(name, choice)]), value))
    : h('input', { autocomplete: 'off', ...attributes, ...(type === 'checkbox' ? { checked: Boolean(value) } : { value }) });
  const hint = term('hint', name, null);
  const element = h('label.field', { class: type === 'checkbox' && 'check' }, label ?? term('field', name), control, hint && h('small', {}, hint));
  function read() {
    if (type === 'checkbox') return control.checked;
    if (control.value.trim() === '') return blank;
    return type === 'number' ? control.valueAsNumber : control.value.trim();
  }
  return { name, element, control, when, read };
}

// form calls save with the values of the fields that apply, and shows a refusal in place.
export function form({ fields = [], values = {}, note, save, buttons }) {
  const built = fields.map((field) => build(field, values[field.name]));
  const read = () => Object.fromEntries(built.filter(({ element }) => !element.hidden).map((field) => [field.name, field.read()]));
  const problem = h('p.problem', { role: 'alert' });

  function showWhatApplies() {
    for (const { element, control, when } of built) {
      if (when) element.hidden = control.disabled = !when(read());
    }
  }

  function report(error) {
    fill(problem, explain(error));
    built.find(({ name }) => error.message.startsWith(`${name}:`))?.control.focus();
  }

  const submit = attempt(() => {
    fill(problem);
    return save(read());
  }, report);
  showWhatApplies();
  return h('form.form', { onchange: showWhatApplies, onsubmit: submit },
    note && h('p', {}, note), h('div.fields', {}, built.map(({ element }) => element)), problem, actions(buttons));
}

// dialog is a form in a modal window. It closes once save succeeds, and then calls done.
export function dialog({ title, verb = t('save'), danger, save, done, ...content }) {
  const element = h('dialog.card', { 'aria-label': title, onclose: () => element.remove() },
    h('header', {}, h('h2', {}, title)),
    form({
      ...content,
      buttons: [
        h('button', { name: 'cancel', type: 'button', onclick: () => element.close() }, t('cancel')),
        h('button.primary', { name: 'confirm', class: danger && 'danger' }, verb),
      ],
      async save(values) {
        await save(values);
        element.close();
        done();
      },
    }));
  document.body.append(element);
  element.showModal();
}
