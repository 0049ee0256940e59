import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import type { Evidence } from '../../pages/evidence/evidence.js';
import { judge } from '../../pages/verdict/judge.js';
import {
  box,
  button,
  compared,
  get,
  inForm,
  landedOn,
  link,
  LOGIN,
  masked,
  nav,
  repliedWith,
  scriptShowed,
  SITE,
  submit,
  type Sketch,
} from './evidence.js';
import { again, BARE, expectRows, HOME, PROSE, question, RICH, success } from './table.js';

/** Only the session opens this page, and the login page goes on asking. */
const privately = (shown: Sketch) => compared(landedOn(shown), { landing: [shown, LOGIN] });

test('a session is proven', () => {
  expectRows({
    'by a new sign-out control': [landedOn(HOME), 'up signed-in'],
    'by the address of a sign-out icon': [
      landedOn({ heading: '注文', controls: [link('', '/auth/logout')] }),
      'up signed-in',
    ],
    'on a page that mentions errors': [
      landedOn({ ...HOME, alerts: ['Internal server error'], text: ['Invalid password for root', 'Sorry!'] }),
      'up signed-in',
    ],
    'under a banner about Sunday': [
      landedOn({ ...HOME, text: ['The service will be unavailable for maintenance on Sunday at 02:00.'] }),
      'up signed-in',
    ],
    'beside a search box': [
      landedOn({ ...HOME, text: [PROSE], controls: [...HOME.controls!, ...inForm(box('Search'), submit('Go'))] }),
      'up signed-in',
    ],
    'under a dialog that asks nothing of us': [
      landedOn({ ...HOME, dialog: { text: ['Take the tour'], controls: [button('Start')] } }),
      'up signed-in',
    ],
    'by a login page that stops asking': [
      compared(landedOn(BARE), { 'login page': [BARE, LOGIN] }),
      'up private-content',
    ],
    'by a login box that stops covering the app': [
      compared(landedOn(RICH), {
        'login page': [HOME, { ...HOME, dialog: { text: [], controls: [masked('Password'), submit('Login')] } }],
      }),
      'up private-content',
    ],
    'by a front page that stops offering': [
      compared(landedOn(BARE), { 'front page': [BARE, { controls: [link('Log in')] }] }),
      'up private-content',
    ],
    'by many private ways on': [compared(landedOn(RICH), { landing: [RICH, LOGIN] }), 'up private-content'],
    'by a sign-out in a closed menu': [
      compared(landedOn({ ...BARE, hiddenLinks: ['Log out'] }), {
        landing: [{ ...BARE, hiddenLinks: ['Log out'] }, LOGIN],
      }),
      'up private-content',
    ],
    'for a reply to the form, by a fresh load': [
      compared(repliedWith(HOME), { 'login page': [HOME, LOGIN] }),
      'up private-content',
    ],
    'in memory, by authorised requests': [
      scriptShowed(BARE, {}, { calls: [get('/api/me', { kind: 'api', token: 'new' })] }),
      'up private-content',
    ],
    'by LOGIN_SUCCESS_TEXT, whatever the words': [
      landedOn({ heading: 'Service unavailable' }, success()),
      'up success-setting',
    ],

    'under a banner about one service': [
      landedOn({ ...HOME, text: ['Card payments are temporarily unavailable.', 'Current 120.00', 'Savings 900.00'] }),
      'up signed-in',
    ],
  });
});

test('proof is looked for', () => {
  expectRows({
    'in a new menu': [scriptShowed({ controls: [button('', { opensMenu: true })], text: ['Packages'] }), 'look in ""'],
    'at the login page': [landedOn(BARE), 'compare the login page'],
    'at the landing, if that has much to offer': [landedOn(RICH), 'compare the landing'],
    'never at an address that holds the password': [landedOn(RICH, { reloadable: false }), 'compare the login page'],
    'for a reply to the form, whatever it shows': [repliedWith(HOME), 'compare the login page'],
    'for a file': [landedOn(LOGIN, {}, { headers: { 'content-disposition': 'attachment' } }), 'compare the login page'],
  });
});

test('no session is proven', () => {
  expectRows({
    'by a page that only a new cookie opens': [
      compared(landedOn(BARE), { landing: [BARE, LOGIN] }),
      'unclear no-evidence',
    ],
    'by a reply to the form': [compared(repliedWith(HOME)), 'unclear no-evidence'],
    'by a login page that has broken for everyone': [
      compared(landedOn(BARE), { 'login page': [BARE, BARE] }),
      'unclear no-evidence',
    ],
    'by a visitor who could not load anything': [
      compared(landedOn(BARE), { 'login page': [BARE, undefined] }),
      'unclear no-evidence',
    ],
    'by an alert in unknown words': [
      compared(landedOn({ alerts: [PROSE] }), { 'login page': [{ alerts: [PROSE] }, LOGIN] }),
      'unclear no-evidence',
    ],
    'by a token that the API refuses': [
      compared(scriptShowed(BARE, {}, { calls: [get('/api/me', { kind: 'api', token: 'new', status: 401 })] })),
      'unclear no-evidence',
    ],
    'by a token that visitors have too': [
      compared(
        scriptShowed(BARE, {}, { calls: [get('/api/me', { kind: 'api', token: 'key' })], earlierTokens: ['key'] }),
      ),
      'unclear no-evidence',
    ],
    'by a blank page': [landedOn({}), 'unclear blank-page'],
    'by a page that still offers to sign in': [
      landedOn({ heading: 'Welcome, Ada', controls: nav('Sign in') }),
      'unclear signed-out-page',
    ],
    'by a question in unknown words': [
      landedOn({ ...question('Omba tusk?', [], submit('Vo'), submit('Nu')) }),
      'unclear unknown-step',
    ],
    'by a step that the login page leads to': [
      compared(landedOn(question('Omba', [PROSE], submit('Vo'))), {
        'login page': [question('Omba', [PROSE], submit('Vo')), LOGIN],
      }),
      'unclear unknown-step',
    ],
    'by a step beside a sign-out control': [
      compared(
        landedOn({
          heading: 'Omba',
          text: [PROSE],
          controls: [...nav('Sign out'), ...inForm(submit('Vo'))],
        }),
      ),
      'unclear no-evidence',
    ],
    "by the identity provider's own pages": [landedOn(HOME, { provider: SITE }), 'unclear unknown-step'],
    'by a kept cookie': [
      compared(landedOn(HOME, { keptCookies: true }), { landing: [HOME, HOME] }),
      'unclear earlier-session',
    ],
    'against LOGIN_SUCCESS_TEXT': [landedOn(HOME, success({ holds: false })), 'unclear success-not-seen'],
    'by LOGIN_SUCCESS_URL on a failing page': [
      landedOn(HOME, success({ byUrlAlone: true }), { status: 500 }),
      'down http-500',
    ],
    'by LOGIN_SUCCESS_URL on a demand': [
      landedOn(question('Your password has expired', [], submit('Change it')), success({ byUrlAlone: true })),
      'challenged action-needed',
    ],

    'by a menu around a notice in unknown words': [privately({ ...RICH, text: [PROSE] }), 'unclear no-evidence'],
    'by a menu around nothing': [privately({ ...RICH, text: [] }), 'unclear no-evidence'],
    'by links to other sites': [
      privately({ ...RICH, controls: RICH.controls!.map((each) => ({ ...each, href: 'https://other.example/' })) }),
      'unclear no-evidence',
    ],
    'by a sign-out control on a page that says the session has ended': [
      landedOn({ ...HOME, heading: 'Ihre Sitzung ist abgelaufen' }),
      'unclear signed-out-page',
    ],
  });
});

test('the password counts as accepted only where the site went on', () => {
  const accepted = (evidence: Evidence) => !!judge(evidence, 'after the details').accepted;
  const went = [
    landedOn(HOME),
    landedOn({ ...HOME, heading: 'Down for maintenance' }),
    landedOn(question('New terms of use', [], submit('Accept'))),
  ];
  const stayed = [repliedWith(again(PROSE)), landedOn(BARE), repliedWith({}, { status: 502 })];
  expect([went.map(accepted), stayed.map(accepted)]).toEqual([went.map(() => true), stayed.map(() => false)]);
});

test('no words make a page up that has no sign-out control, while the site goes on asking for the password', () => {
  const line = fc.oneof(
    fc.lorem({ maxCount: 6 }),
    fc.constantFrom('Welcome, Ada', 'Your dashboard', 'Signed in', 'My account', 'Success'),
  );
  const sketch = fc.record({
    heading: line,
    text: fc.array(line, { maxLength: 5 }),
    controls: fc.array(
      fc.oneof(
        line.map((label) => link(label)),
        line.map((label) => button(label)),
      ),
      { maxLength: 3 },
    ),
  });
  const neverUp = fc.property(sketch, fc.boolean(), (shown, isReply) => {
    const evidence = compared(isReply ? repliedWith(shown) : landedOn(shown), { landing: [shown, LOGIN] });
    return judge(evidence, 'after the details').outcome.verdict !== 'up';
  });
  expect(fc.check(neverUp, { seed: 10, numRuns: 300 }).counterexample).toBeNull();
});
