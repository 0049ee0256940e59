import { expect } from '@playwright/test';
import { redirect, type Routes } from '../support/server.js';
import { app, DASHBOARD, form, landingOn, SESSION, SIGN_OUT, test } from './site.js';

const alert = (text: string) => form(`<p class="error">${text}</p>`);
const never = () => undefined;
/** For pages that are given until the time is up. */
const SHORT = { WATCH_TIMEOUT: '10s' };

const NOT_UP: Record<string, [routes: Routes, verdict: string, reason: string, env?: NodeJS.ProcessEnv]> = {
  'an apology with status 200': [
    landingOn('<h1>Acme</h1><p>Sorry, we are having trouble right now.</p>'),
    'down',
    'maintenance',
  ],
  'a maintenance page under the signed-in menu': [
    landingOn(`${SIGN_OUT}<h1>We’ll be back shortly</h1>`),
    'down',
    'maintenance',
  ],
  'an apology in unknown words, as the reply to the form': [
    { 'POST /session': { headers: SESSION, html: '<h1>Hamstrarna vilar</h1>' } },
    'unclear',
    'no-evidence',
  ],
  'an error box in unknown words, behind the session': [
    landingOn('<div class="error">Hamstrarna vilar</div>'),
    'unclear',
    'no-evidence',
  ],
  'a session and then a failing landing page': [
    landingOn({ status: 500, html: DASHBOARD }),
    'down',
    'http-500',
    { LOGIN_SUCCESS_URL: '/home' },
  ],
  'a session and then a missing landing page': [landingOn({ status: 404, html: DASHBOARD }), 'down', 'http-404'],
  'an endless spinner': [landingOn(`${SIGN_OUT}<div class="spinner">Loading…</div>`), 'down', 'endless-loading', SHORT],
  'a blank page': [landingOn('<div id="root"></div>'), 'unclear', 'blank-page'],
  'a bounce back to the form': [landingOn(redirect('/login')), 'unclear', 'form-again'],
  'a signed-in frame that a script takes back': [
    {
      ...landingOn(`${DASHBOARD}<script>fetch('/me').then(() => location.replace('/login'))</script>`),
      '/me': () => new Promise((done) => setTimeout(done, 600, { status: 401 })),
    },
    'unclear',
    'form-again',
  ],
  'the signed-out home page, with the username on it': [
    { 'POST /session': redirect('/', SESSION), '/': '<a href="/login">Sign in</a><h1>Welcome, ada@example.test</h1>' },
    'unclear',
    'signed-out-page',
  ],
  'a public page that differs on each load': [
    {
      'POST /session': redirect('/', SESSION),
      '/': ({ headers }) => `<h1>Acme</h1><p>We make anvils</p><p>Tip: ${headers.cookie ? 'duck' : 'run'}</p>`,
    },
    'unclear',
    'no-evidence',
  ],
  'a waiting room': [
    landingOn('<h1>Thanks for your patience</h1><p>You are now in line. Estimated wait: 12 minutes.</p>'),
    'down',
    'waiting-room',
  ],
  'a push notification': [
    landingOn('<h1>Check your phone</h1><p>Approve the sign-in request to go on.</p>'),
    'challenged',
    'code-sent',
  ],
  'a signed-in page that is not the one the user named': [
    landingOn(DASHBOARD),
    'unclear',
    'success-not-seen',
    { LOGIN_SUCCESS_TEXT: 'Invoices' },
  ],
  'a login that hangs': [{ 'POST /session': never }, 'down', 'timeout', SHORT],
  'a page that freezes': [landingOn('<h1>Orders</h1><script>for (;;);</script>'), 'down', 'timeout', SHORT],
  'a dropped connection': [{ 'POST /session': (_, response) => void response.destroy() }, 'down', 'no-connection'],
  'a wrong password': [{ 'POST /session': alert('Wrong email or password.') }, 'rejected', 'wrong-credentials'],
  'a wrong password in a dialog': [
    { '/login': app(`alert('Incorrect password')`), '/api/login': { json: {} } },
    'rejected',
    'wrong-credentials',
  ],
  'a wrong password that the page hashed first': [
    { '/login': app(`say('Nope')`, `{ hash: 'x' }`), '/api/login': { status: 401, json: {} } },
    'rejected',
    'http-401',
  ],
  'a wrong password on a page of its own': [
    { 'POST /session': '<p>Benutzername oder Passwort falsch.</p><a href="/login">Zurück</a>' },
    'rejected',
    'wrong-credentials',
  ],
  'a wrong password blamed for a 5xx': [
    { 'POST /session': { status: 503, html: alert('Wrong password') } },
    'down',
    'http-503',
  ],
  'a wrong password blamed for a fault in the reply': [
    {
      '/login': app(`say('Wrong password')`),
      '/api/login': { status: 401, json: { error: 'invalid_login', detail: 'connect ECONNREFUSED' } },
    },
    'down',
    'backend-error',
  ],
  'a wrong password blamed for a fault in a comment': [
    { 'POST /session': alert('Wrong password<!-- SQLSTATE[HY000] -->') },
    'down',
    'backend-error',
  ],
  'a locked account': [{ 'POST /session': alert('Your account has been locked.') }, 'rejected', 'account-locked'],
  'a block page': [
    { 'POST /session': { status: 403, html: '<h1>Sorry, you have been blocked</h1>' } },
    'challenged',
    'blocked',
  ],
  'LOGIN_DOWN_TEXT over detection': [
    { 'POST /session': alert('Wrong password (E17)') },
    'down',
    'down-text',
    { LOGIN_DOWN_TEXT: 'e17' },
  ],
  'LOGIN_REJECTED_TEXT over detection': [
    { 'POST /session': { status: 500, html: alert('Computer says no') } },
    'rejected',
    'rejected-text',
    { LOGIN_REJECTED_TEXT: 'says no' },
  ],
};

for (const [name, [routes, verdict, reason, env]] of Object.entries(NOT_UP)) {
  test(`${verdict}: ${name}`, async ({ attempt }) => {
    expect(await attempt(routes, env)).toMatchObject({ verdict, reason, submitted: true });
  });
}

test('a throttle is down, with the wait that the site names', async ({ attempt }) => {
  const result = await attempt({ 'POST /session': alert('Too many attempts. Try again in 10 minutes.') });
  expect(result).toMatchObject({
    verdict: 'down',
    reason: 'throttled',
    retryAfterMs: 600_000,
    message: '"Too many attempts. Try again in 10 minutes."',
  });
});
