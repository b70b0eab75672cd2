import { h } from '../shared/dom.js';
import { t, term } from '../shared/language.js';
import { brand, preferences } from '../shared/masthead.js';
import { token } from './session.js';

// signIn asks for a token, saying why the last one was refused.
export function signIn(reason, done) {
  const input = h('input', { name: 'token', type: 'password', required: true, autocomplete: 'off', autofocus: true });
  function onsubmit(event) {
    event.preventDefault();
    token.set(input.value.trim().replace(/^Bearer\s+/i, ''));
    done();
  }
  return h('div.gate', {},
    h('header.masthead', {}, brand(t('console'), '/admin/'), preferences()),
    h('main', {}, h('form.card.signin', { onsubmit },
      h('h1', {}, t('signIn')),
      h('p.muted', {}, t('signInHelp')),
      h('code', {}, 'leaderboard token --sub me --role admin'),
      reason && h('p.problem', { role: 'alert' }, term('error', reason)),
      h('label.field', {}, t('token'), input),
      h('button.primary', {}, t('signIn')))));
}
