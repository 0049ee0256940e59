import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import type { Evidence } from '../../pages/evidence/evidence.js';
import { judge } from '../../pages/verdict/judge.js';
import {
  box,
  button,
  checkbox,
  compared,
  get,
  inForm,
  landedOn,
  link,
  LOGIN,
  loginForm,
  masked,
  nav,
  page,
  repliedWith,
  scriptShowed,
  SITE,
  submit,
  type Sketch,
} from './evidence.js';

const HOME: Sketch = { heading: 'Orders', text: ['Two parcels'], controls: nav('Home', 'Sign out') };
const BARE: Sketch = { heading: 'Boiler', text: ['61 °C'], controls: [button('Boost')] };
const RICH: Sketch = { heading: 'Zorvak', text: ['Plim tosk'], controls: nav('Ulm', 'Brax', 'Tivo', 'Nerk', 'Sool') };
const PROSE = 'Vrelk omba tusk dranel po skiva lurn, esta mogrin tal verusk omba pliven tor.';
const again = (...alerts: string[]): Sketch => ({ ...LOGIN, alerts });
const question = (heading: string, text: string[], ...controls) => ({
  path: '/step',
  heading,
  text,
  controls: inForm(...controls),
});
const settings = (more: object) => ({ settings: more }) as Partial<Evidence>;
const success = (more = {}) => ({ success: { holds: true, heldBefore: false, byUrlAlone: false, ...more } });

/** What the judge says, or the action that it asks for first. Asking vision comes last, and changes no verdict here. */
function said(evidence: Evidence): string {
  const { outcome, action } = judge(evidence, 'after the details');
  return action && !action.name.startsWith('ask about')
    ? action.name.replace(/ (at|for) .*/, '')
    : `${outcome.verdict} ${outcome.reason}`;
}

const TABLES: Record<string, Record<string, [Evidence, string]>> = {
  'a session is proven': {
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
  },
  'proof is looked for': {
    'in a new menu': [scriptShowed({ controls: [button('', { opensMenu: true })], text: ['Packages'] }), 'look in ""'],
    'at the login page': [landedOn(BARE), 'compare the login page'],
    'at the landing, if that has much to offer': [landedOn(RICH), 'compare the landing'],
    'never at an address that holds the password': [landedOn(RICH, { reloadable: false }), 'compare the login page'],
    'for a reply to the form, whatever it shows': [repliedWith(HOME), 'compare the login page'],
    'for a file': [landedOn(LOGIN, {}, { headers: { 'content-disposition': 'attachment' } }), 'compare the login page'],
  },
  'no session is proven': {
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
  },
  'an outage': {
    'under a signed-in menu, however long': [
      landedOn({ ...HOME, heading: 'We are down for maintenance', text: Array(20).fill(PROSE) }),
      'down maintenance',
    ],
    "under the site's name": [
      landedOn({ ...HOME, heading: 'Acme', text: ['The service is temporarily unavailable.'] }),
      'down maintenance',
    ],
    'of a missing landing page': [landedOn(HOME, {}, { status: 404 }), 'down http-404'],
    'that blames the password with a 503': [repliedWith(again('Wrong password'), { status: 503 }), 'down http-503'],
    "that blames the password, with a fault in the script's reply": [
      scriptShowed(again('Wrong password'), { status: 401, reply: '{"detail":"connect ECONNREFUSED"}' }),
      'down backend-error',
    ],
    'that blames the password, with a fault in a comment': [
      repliedWith({ ...again('Wrong password'), unseen: ['SQLSTATE[HY000]'] }),
      'down backend-error',
    ],
    'that names no cause': [repliedWith(again('Something went wrong.')), 'down vague-error'],
    'of a throttle': [repliedWith(again('Too many attempts. Try again in 10 minutes.')), 'down throttled'],
    'of a 429, whatever its words': [repliedWith(again('Too many attempts.'), { status: 429 }), 'down rate-limited'],
    'of a dropped connection': [
      repliedWith({}, { status: undefined, failure: 'net::ERR_EMPTY_RESPONSE' }),
      'down no-connection',
    ],
    'of a login that hangs': [repliedWith(LOGIN, { status: undefined }), 'down timeout'],
    'of a frozen page': [landedOn({}, { frozen: true }), 'down timeout'],
    'of an endless spinner': [
      landedOn({ spinner: true, text: ['Loading…'], controls: nav('Sign out') }),
      'down endless-loading',
    ],
    'by LOGIN_DOWN_TEXT': [
      repliedWith(again('Wrong password (E17)'), {}, settings({ downText: 'e17' })),
      'down down-text',
    ],
  },
  'a refusal': {
    'in words': [repliedWith(again('Wrong email or password.')), 'rejected wrong-credentials'],
    'beside a notice about something else': [
      repliedWith(again('Wrong password.', 'Chat is currently unavailable.')),
      'rejected wrong-credentials',
    ],
    'that names a wait': [
      repliedWith(again('Incorrect password. Try again in 5 seconds.')),
      'rejected wrong-credentials',
    ],
    'on a page of its own': [
      repliedWith({ text: ['Benutzername oder Passwort falsch.'], controls: [link('Zurück')] }),
      'rejected wrong-credentials',
    ],
    'in a dialog, before another page': [
      landedOn({ heading: 'Acme' }, { dialogs: [{ type: 'alert', message: 'Wrong password' }] }),
      'rejected wrong-credentials',
    ],
    'in a toast that has gone': [scriptShowed(LOGIN, {}, { toasts: ['Login failed'] }), 'rejected login-failed'],
    'by its status': [scriptShowed(again(PROSE), { status: 401 }), 'rejected http-401'],
    'by its markup': [repliedWith({ ...again(PROSE), invalidInput: true }), 'rejected wrong-credentials'],
    'of a locked account': [repliedWith(again('Your account has been locked.')), 'rejected account-locked'],
    'by LOGIN_REJECTED_TEXT': [
      repliedWith(again('Computer says no'), { status: 500 }, settings({ rejectedText: 'says no' })),
      'rejected rejected-text',
    ],
    'of the token': [repliedWith(again('Captcha verification failed.')), 'challenged token-refused'],
    'by a block page': [
      repliedWith({ heading: 'Sorry, you have been blocked' }, { status: 403 }),
      'challenged blocked',
    ],
    'that may be a bare apology': [repliedWith(again("Sorry, that didn't work.")), 'unclear apology'],
    'that may be unknown words': [repliedWith(again(PROSE)), 'unclear form-again'],
    'that may be a 403': [repliedWith(again(PROSE), { status: 403 }), 'unclear refused-without-reason'],
  },
  'an offer is declined': {
    'to stay signed in': [
      landedOn(question('Stay signed in?', [], checkbox('Do not show this again'), submit('Yes'), submit('No'))),
      'decline "No"',
    ],
    'of a passkey': [
      landedOn(question('Passkey einrichten', [], submit('Einrichten'), link('Später'))),
      'decline "Später"',
    ],
    'of a phone number': [
      landedOn(question('Add a phone number', [], box('Phone'), submit('Save'), link('Skip'))),
      'decline "Skip"',
    ],
    'of a second address': [
      landedOn(question('Add a recovery email', [], box('Email', { type: 'email' }), submit('Next'), link('Skip'))),
      'decline "Skip"',
    ],
    'to change a password early': [
      landedOn(question('Your password expires in 3 days', [], submit('Change password'), submit('Continue'))),
      'decline "Continue"',
    ],
    'in unknown words, with "Not now"': [
      landedOn(question('Omba tusk', [PROSE], submit('Vo'), submit('Not now'))),
      'decline "Not now"',
    ],
    'in a dialog over the account': [
      landedOn({
        ...HOME,
        dialog: { text: ['Turn on notifications?'], controls: [button('Yes'), button('No thanks')] },
      }),
      'decline "No thanks"',
    ],
    'but not a question that "No" may answer badly': [
      landedOn(question('Was this you?', [], submit('Yes'), submit('No'))),
      'unclear unknown-step',
    ],
    'but not a banner': [
      landedOn({
        ...RICH,
        text: ['Add a phone number'],
        controls: [...RICH.controls!, ...nav('Sign out'), button('Not now')],
      }),
      'up signed-in',
    ],
  },
  'a demand is left to the user': {
    'for a new password, in any language': [
      landedOn(question('Omba', [], masked('Ulm'), masked('Brax'), submit('Vo'))),
      'challenged action-needed',
    ],
    'for a PIN, in any language': [
      landedOn(question('Omba', [], masked('Tusk'), submit('Vo'))),
      'challenged action-needed',
    ],
    'for terms, though it could be put off': [
      landedOn(question('We have updated our terms', [], submit('Accept'), submit('Remind me later'))),
      'challenged action-needed',
    ],
    'for terms, in a dialog over the account': [
      landedOn({
        ...HOME,
        dialog: { text: ['Please accept our new terms of service.'], controls: [button('I agree')] },
      }),
      'challenged action-needed',
    ],
    'whose small print reads like a refusal': [
      landedOn(question('Please accept our new terms', ['An invalid password counts against you.'], submit('Accept'))),
      'challenged action-needed',
    ],
    'to end another session': [
      landedOn(question('You are already signed in on another device', [], submit('End it'), submit('Cancel'))),
      'challenged action-needed',
    ],
    "for a provider's consent, in any language": [
      landedOn(
        { heading: 'Omba?', controls: [...nav('Sign out'), ...inForm(submit('Vo'), submit('Nu'))] },
        { provider: SITE },
      ),
      'challenged action-needed',
    ],
    'above the form': [repliedWith(again('Your password has expired.')), 'challenged action-needed'],
    'in a confirm() that held the form back': [
      scriptShowed(LOGIN, {}, { request: undefined, submitted: false, dialogs: [{ type: 'confirm', message: PROSE }] }),
      'challenged action-needed',
    ],
  },
  'a code': {
    'is asked for, beside a sign-out control': [
      landedOn({
        heading: 'One more step',
        controls: [...nav('Sign out'), ...inForm(box('Code', { autocomplete: 'one-time-code' }), submit('Verify'))],
      }),
      'challenged code-needed',
    ],
    'comes from LOGIN_TOTP_SECRET': [
      landedOn(question('Authenticator', [], box('One-time code'), submit('Verify')), settings({ hasCodes: true })),
      'send the code',
    ],
    'that was sent is never guessed at': [
      landedOn(
        question('Code', ['We sent a code by SMS'], box('One-time code'), submit('Verify')),
        settings({ hasCodes: true }),
      ),
      'challenged code-sent',
    ],
    'is tried once': [
      landedOn(question('Authenticator', [], box('One-time code'), submit('Verify')), {
        step: 'code',
        ...settings({ hasCodes: true }),
      }),
      'challenged code-refused',
    ],
    'in place of a password, in whatever words': [
      landedOn({ heading: 'Omba' }, { step: 'username', submitted: false, ...settings({ passwordless: true }) }),
      'challenged code-sent',
    ],
    'may be a tap on a phone': [
      landedOn({ heading: 'Check your phone', text: ['Approve the sign-in request to go on.'] }),
      'challenged code-sent',
    ],
  },
};

for (const [topic, rows] of Object.entries(TABLES)) {
  test(topic, () => {
    for (const [name, [evidence, expected]] of Object.entries(rows)) expect.soft(said(evidence), name).toBe(expected);
  });
}

test('a refusal names the box that was left empty, and the wait that the site asks for', () => {
  const before = page({ ...LOGIN, controls: loginForm(box('Branch'), checkbox('Remember me')) });
  const { outcome } = judge(
    repliedWith(again('Wrong password. Try again in 2 minutes.'), {}, { before }),
    'after the details',
  );
  expect(outcome).toMatchObject({
    retryAfterMs: 120_000,
    message: expect.stringContaining('LOGIN_FIELDS={"Branch": "…"}'),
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
