// The admin console. The fragment names the section: #members?id=ann.
import { fill, h, icon } from '../shared/dom.js';
import { t, term, useTexts } from '../shared/language.js';
import { brand, preferences } from '../shared/masthead.js';
import { adminTexts } from '../texts/admin.js';
import { editorTexts } from '../texts/editors.js';
import { accounts } from './accounts.js';
import { audit } from './audit.js';
import { boards } from './boards.js';
import { members } from './members.js';
import { overview } from './overview.js';
import { periods } from './periods.js';
import { rejected } from './rejected.js';
import { signOut, takeTokenFromUrl, token } from './session.js';
import { signIn } from './signin.js';
import { toasts } from './widgets.js';

useTexts(adminTexts);
useTexts(editorTexts);

const SECTIONS = [
  { id: 'overview', draw: overview, glyph: 'M3 12h4l3-8 4 16 3-8h4' },
  { id: 'boards', draw: boards, glyph: 'M3 20v-9h6M9 20V5h6v15M15 14h6v6H3' },
  { id: 'accounts', draw: accounts, glyph: 'M5 20V11a7 7 0 0 1 14 0v9l-3.5-2-3.5 2-3.5-2ZM9.5 11v.5M14.5 11v.5' },
  { id: 'members', draw: members, glyph: 'M8 8a4 4 0 1 0 8 0 4 4 0 0 0-8 0M4 21c0-8 16-8 16 0' },
  { id: 'history', draw: periods, glyph: 'M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0M12 7v5l3 2' },
  { id: 'rejected', draw: rejected, glyph: 'M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0M6 6l12 12' },
  { id: 'audit', draw: audit, glyph: 'M5 3h14v18H5ZM9 8h6M9 12h6M9 16h3' },
];

function shell(section, parameters) {
  const leave = h('button.quiet', { name: 'signout', title: t('signOut'), 'aria-label': t('signOut'), onclick: () => signOut() },
    icon('M10 4H5v16h5M15 8l4 4-4 4M19 12H9'));
  return h('div.shell', {},
    h('header.masthead', {},
      brand(t('console'), '#overview'),
      h('nav', {},
        SECTIONS.map(({ id, glyph }) =>
          h('a', { href: `#${id}`, 'aria-current': id === section.id && 'page' }, icon(glyph), term('section', id))),
        h('a', { href: '/' }, icon('M14 4h6v6M20 4l-9 9M18 14v6H4V6h6'), t('publicPage'))),
      preferences(leave)),
    h('main', { tabindex: -1 },
      h('header', {}, h('h1', {}, term('section', section.id)), h('p.muted', {}, term('about', section.id))),
      section.draw(parameters)));
}

function show(reason) {
  takeTokenFromUrl();
  // Anything but printable ASCII is no token, and could not be sent in a header.
  if (/[^!-~]/.test(token.get() ?? '')) return signOut('invalid_token');
  if (!token.get()) {
    document.title = `${t('signIn')} · ${t('console')}`;
    return fill(document.body, signIn(reason, show)).querySelector('input').focus();
  }
  const [id, search] = location.hash.slice(1).split('?');
  const section = SECTIONS.find((each) => each.id === id) ?? SECTIONS[0];
  document.title = `${term('section', section.id)} · ${t('console')}`;
  fill(document.body, shell(section, new URLSearchParams(search)), toasts);
  document.querySelector('[aria-current]').scrollIntoView({ block: 'nearest', inline: 'center' });
  return document.querySelector('main').focus({ preventScroll: true });
}

addEventListener('hashchange', () => show());
addEventListener('signout', ({ detail }) => show(detail));
show();
