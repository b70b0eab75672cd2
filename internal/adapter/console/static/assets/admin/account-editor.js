import { boardName } from '../shared/format.js';
import { t } from '../shared/language.js';
import { decimal, dialog, whole } from './forms.js';
import { call } from './session.js';

// BUILT_IN is the boards on which a virtual account can appear.
export const BUILT_IN = ['daily', 'weekly', 'monthly'];

const fields = () => [
  { name: 'displayName', required: true },
  { name: 'accountType', choices: ['RANKING_VIRTUAL', 'SYSTEM_PROVINCE', 'SYSTEM_CITY', 'HEADQUARTERS'] },
  decimal('minScore'),
  decimal('maxScore'),
  decimal('currentScore'),
  { name: 'avatar', type: 'url', blank: null },
  { name: 'provinceCode', blank: null },
  { name: 'cityCode', blank: null },
  decimal('usdtBalance'),
  decimal('hashpowerBalance'),
  ...BUILT_IN.map((slug) => ({ name: slug, type: 'checkbox', label: t('showOn', { board: boardName(slug) }) })),
];

// editAccount changes an account, or makes one when account is null.
export const editAccount = (account, done) => dialog({
  title: account ? t('editNamed', { name: account.displayName }) : t('newAccount'),
  fields: fields(),
  values: { ...account, ...Object.fromEntries((account ? account.boards ?? [] : BUILT_IN).map((slug) => [slug, true])) },
  done,
  save(values) {
    const body = Object.fromEntries(Object.entries(values).filter(([name]) => !BUILT_IN.includes(name)));
    body.boards = BUILT_IN.filter((slug) => values[slug]);
    return account ? call('PATCH', `/virtual-accounts/${account.id}`, body) : call('POST', '/virtual-accounts', body);
  },
});

export const generateAccounts = (done) => dialog({
  title: t('generateAccounts'), note: t('generateNote'), verb: t('generate'),
  fields: [decimal('minScore', { required: true }), decimal('maxScore', { required: true }), whole('count', 1, 1000)],
  values: { count: 5, minScore: 10, maxScore: 100 },
  save: (values) => call('POST', '/virtual-accounts/generate', values), done,
});
