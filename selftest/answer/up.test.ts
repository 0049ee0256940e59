import { expect } from '@playwright/test';
import { redirect, type Route, type Routes, type Seen } from '../support/server.js';
import { runStockFlow } from '../support/stock-flow.js';
import { app, DASHBOARD, form, hasSession, landingOn, SESSION, SIGN_OUT, test } from './site.js';

const UP: Record<string, [routes: Routes, reason: string, env?: NodeJS.ProcessEnv]> = {
  'a new sign-out control': [landingOn(DASHBOARD), 'signed-in'],
  'a sign-out icon': [landingOn('<a href="/auth/logout">⏻</a><h1>注文</h1>'), 'signed-in'],
  'a page that mentions errors': [
    landingOn(`${SIGN_OUT}<h1>Build 41</h1><p role="alert">Internal server error: connection refused</p>
      <p>Invalid password for user root</p><p>Scheduled maintenance on Sunday. Sorry!</p>`),
    'signed-in',
  ],
  'a page that mentions errors and has no sign-out control': [
    landingOn(
      '<h1>Your projects</h1><p>Build 41 failed: internal server error</p><p>Build 40 passed in nine minutes</p>',
    ),
    'private-content',
  ],
  'a change-password form': [
    landingOn(`${SIGN_OUT}<h1>Settings</h1><form><label>Current password <input type="password" name="old"></label>
      <label>New password <input type="password" name="new"></label><button>Change password</button></form>`),
    'signed-in',
  ],
  'a failing background request and a spinning widget': [
    {
      ...landingOn(`${DASHBOARD}<div class="spinner">◌</div><script>fetch('/stats', { method: 'POST' })</script>`),
      '/stats': { status: 500 },
    },
    'signed-in',
  ],
  'a page that polls and never goes quiet': [
    {
      ...landingOn(`<h1>Orders</h1><p>Two parcels</p><script>setInterval(() => fetch('/poll'), 200)</script>`),
      '/poll': { json: {} },
    },
    'private-content',
  ],
  'a home page that is public too, with sign-out in a closed menu': [
    {
      'POST /session': redirect('/', SESSION),
      '/': (request) =>
        `<h1>News</h1>${hasSession(request) ? '<p>3 unread</p><div hidden><a href="/bye">Log out</a></div>' : '<a href="/login">Log in</a>'}`,
    },
    'private-content',
  ],
  'a single-page app that keeps a token in storage': [
    {
      '/login': app(
        `localStorage.token = (await response.json()).token; show('<h1>Parcels</h1><p>Two on their way</p>')`,
      ),
      '/api/login': { json: { token: 'abc' } },
    },
    'private-content',
  ],
  'a page that forwards itself': [
    {
      'POST /session': {
        headers: SESSION,
        html: '<meta http-equiv="refresh" content="3; url=/home"><p>Bitte kurz Geduld</p>',
      },
      '/home': DASHBOARD,
    },
    'signed-in',
  ],
  'LOGIN_SUCCESS_TEXT, on a page that reads like an outage': [
    landingOn('<h1>Service unavailable</h1><p>Ticket 12</p>'),
    'success-setting',
    { LOGIN_SUCCESS_TEXT: 'ticket 12' },
  ],
  'LOGIN_SUCCESS_SELECTOR, on a page with no text': [
    landingOn('<canvas id="game"></canvas>'),
    'success-setting',
    { LOGIN_SUCCESS_SELECTOR: '#game' },
  ],
  LOGIN_SUCCESS_URL: [
    { 'POST /session': redirect('/home'), '/home': 'OK' },
    'success-setting',
    { LOGIN_SUCCESS_URL: '/home' },
  ],
};

for (const [name, [routes, reason, env]] of Object.entries(UP)) {
  test(`up: ${name}`, async ({ attempt }) => {
    expect(await attempt(routes, env)).toMatchObject({ verdict: 'up', reason, submitted: true, reached: 'form' });
  });
}

test.describe('one-time codes', () => {
  const prompt = (words: string) => `${SIGN_OUT}<h1>One more step</h1><p>${words}</p>
    <form method="post" action="/code"><label>Code <input name="code" autocomplete="one-time-code"></label><button>Verify</button></form>`;
  const APP = 'Enter the code from your authenticator app';
  const LOGIN_TOTP_SECRET = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

  test('a prompt is not up, even beside a sign-out control', async ({ attempt }) => {
    const result = await attempt(landingOn(prompt(APP)));
    expect(result).toMatchObject({
      verdict: 'challenged',
      reason: 'code-needed',
      message: expect.stringContaining('LOGIN_TOTP_SECRET'),
    });
  });

  test('a code that was sent to the user is never guessed at', async ({ attempt }) => {
    const result = await attempt(landingOn(prompt('We sent a code by SMS to your phone')), { LOGIN_TOTP_SECRET });
    expect(result).toMatchObject({ verdict: 'challenged', reason: 'code-sent' });
    expect(result.requests.filter(({ path }) => path === '/code')).toEqual([]);
  });

  test('a refused code is tried once', async ({ attempt }) => {
    const routes = {
      ...landingOn(prompt(APP)),
      '/code': prompt(`${APP}</p><p role="alert">That login code is invalid`),
    };
    const result = await attempt(routes, { LOGIN_TOTP_SECRET });
    expect(result).toMatchObject({ verdict: 'challenged', reason: 'code-refused' });
    expect(result.requests.filter(({ path }) => path === '/code')).toHaveLength(1);
  });
});

test.describe('a session in a kept cookie', () => {
  const account = (url: string, WATCH_DIR: string) => ({
    LOGIN_URL: `${url}/login`,
    LOGIN_USERNAME: 'ada@example.test',
    LOGIN_PASSWORD: 'right-one',
    LOGIN_KEEP_COOKIES: 'ticket',
    WATCH_DIR,
  });
  const routes = { 'POST /session': redirect('/home', { 'set-cookie': 'ticket=7f3a9c1e5b2d; Max-Age=3600' }) };
  const byTicket =
    (otherwise: Route) =>
    ({ headers }: Seen) =>
      headers.cookie ? DASHBOARD : otherwise;

  test('does not make a wrong password up', async ({ browser, serve, folder }) => {
    const site = await serve({ ...routes, '/login': form(), '/home': byTicket(redirect('/login')) });
    expect(await runStockFlow(browser, account(site.url, folder))).toMatchObject({ verdict: 'up' });

    site.routes['POST /session'] = redirect('/home');
    expect(await runStockFlow(browser, account(site.url, folder))).toMatchObject({
      verdict: 'unclear',
      reason: 'earlier-session',
    });
  });

  test('is dropped when it hides the form', async ({ browser, serve, folder }) => {
    const site = await serve({ ...routes, '*': byTicket(form()) });
    await runStockFlow(browser, account(site.url, folder));
    expect(await runStockFlow(browser, account(site.url, folder))).toMatchObject({
      verdict: 'up',
      submitted: true,
      hints: [expect.stringContaining('LOGIN_KEEP_COOKIES')],
    });
  });
});
