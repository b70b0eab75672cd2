import { h, icon } from './dom.js';
import { chinese, switchLanguage, t } from './language.js';
import { slot } from './storage.js';

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === 'dark' ? 'light' : 'dark';
  slot('localStorage', 'theme').set(dataset.theme);
}

export const brand = (name, href) =>
  h('a.brand', { href }, h('img', { src: '/assets/icon.svg', alt: '', width: 30, height: 30 }), name);

// preferences is the language and theme switches, followed by a page's own controls.
export const preferences = (...more) =>
  h('div.preferences', {},
    h('button.quiet', { name: 'language', lang: chinese ? 'en' : 'zh-CN', onclick: switchLanguage }, t('otherLanguage')),
    h('button.quiet', { name: 'theme', title: t('theme'), 'aria-label': t('theme'), onclick: switchTheme },
      icon('M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5Z')),
    more);
