import { expect } from '@playwright/test';
import { redirect, type Route, type Seen } from '../support/server.js';
import { DASHBOARD, PASSWORD, test } from './site.js';

const endless: Route = (_, response) => {
  const chunk = `<!--${'x'.repeat(1 << 20)}-->`;
  response.on('drain', () => response.write(chunk)).writeHead(200, { 'content-type': 'text/html' });
  response.write(chunk);
};

const BEFORE_THE_FORM: Record<string, [page: Route, expected: object]> = {
  'a 502': [
    { status: 502, html: 'Bad gateway' },
    { reason: 'http-502', message: '502 from GET /login', reached: 'nothing' },
  ],
  'a 503 with no body': [
    { status: 503, headers: { 'retry-after': '120' } },
    { reason: 'http-503', retryAfterMs: 120_000 },
  ],
  'a 429': [
    { status: 429, headers: { 'retry-after': '30' }, html: 'Error 1015' },
    { reason: 'rate-limited', retryAfterMs: 30_000 },
  ],
  'a 404': [
    { status: 404, html: 'Not found' },
    { reason: 'no-login-form', reached: 'page' },
  ],
  'a redirect loop': [redirect('/login'), { reason: 'redirect-loop' }],
  'a maintenance page': [
    '<h1>Down for maintenance</h1>',
    { reason: 'maintenance', message: '"Down for maintenance"', reached: 'page' },
  ],
  'a page that is signed in already': [DASHBOARD, { reason: 'no-login-form' }],
  'an endless page': [endless, { reason: 'response-too-large' }],
  'a block page': [
    { status: 403, html: '<h1>Access denied</h1><p>Error code: 1020</p>' },
    { verdict: 'challenged', reason: 'blocked' },
  ],
};

for (const [name, [page, expected]] of Object.entries(BEFORE_THE_FORM)) {
  test(`no password goes to ${name}`, async ({ attempt }) => {
    expect(await attempt({ '/login': page })).toMatchObject({ verdict: 'down', submitted: false, ...expected });
  });
}

test('a refused connection and a bad handshake are told apart', async ({ attempt, serve }) => {
  const site = await serve({});
  expect(await attempt({}, { LOGIN_URL: `https://127.0.0.1:${site.port}/` })).toMatchObject({
    verdict: 'down',
    reason: 'tls',
  });
  await site.close();
  expect(await attempt({}, { LOGIN_URL: site.url })).toMatchObject({
    verdict: 'down',
    reason: 'no-connection',
    reached: 'nothing',
  });
});

test('a login page that never answers is down when the time is up', async ({ attempt }) => {
  expect(await attempt({ '/login': () => undefined }, { WATCH_TIMEOUT: '5s' })).toMatchObject({
    verdict: 'down',
    reason: 'timeout',
    submitted: false,
  });
});

test('an unknown username is rejected at the first step', async ({ attempt }) => {
  const step = (said = '') =>
    `<h1>Sign in</h1>${said}<form method="post"><input name="username" autocomplete="username"><button>Next</button></form>`;
  const result = await attempt({ '/login': step(), 'POST /login': step('<p>We couldn’t find your account.</p>') });
  expect(result).toMatchObject({ verdict: 'rejected', submitted: false });
});

test.describe('HTTP Basic', () => {
  const RIGHT = `Basic ${btoa(`ada@example.test:${PASSWORD}`)}`;
  const CHALLENGE = {
    status: 401,
    headers: { 'www-authenticate': 'Basic realm="Reports"' },
    html: '<img src="/logo.png">',
  };
  const guarded =
    (page: Route) =>
    ({ headers }: Seen) =>
      headers.authorization === RIGHT ? page : CHALLENGE;
  const withCredentials = (requests: Seen[]) => requests.filter(({ headers }) => headers.authorization);

  test('signs in, in a headed browser too', async ({ cli, serve }) => {
    const site = await serve({ '*': guarded('<h1>Nightly reports</h1>') });
    const { code, lines } = await cli.run(['check', '--json'], {
      LOGIN_URL: site.url,
      LOGIN_USERNAME: 'ada@example.test',
      LOGIN_PASSWORD: PASSWORD,
    });
    expect(lines).toMatchObject([{ verdict: 'up', submitted: true }]);
    expect(code).toBe(0);
  });

  test('sends a wrong password once', async ({ attempt }) => {
    const result = await attempt({ '/login': CHALLENGE, '*': CHALLENGE });
    expect(result.verdict).toBe('rejected');
    expect(withCredentials(result.requests)).toHaveLength(1);
  });

  test('is down when the page behind it fails', async ({ attempt }) => {
    expect(await attempt({ '/login': guarded({ status: 500 }) })).toMatchObject({
      verdict: 'down',
      reason: 'http-500',
      submitted: true,
    });
  });

  test('does not answer another origin', async ({ attempt, serve }) => {
    const other = await serve({ '*': CHALLENGE });
    expect(await attempt({ '/login': redirect(other.url) })).toMatchObject({ verdict: 'down', submitted: false });
    expect((await attempt({ '/login': guarded(redirect(other.url)) })).verdict).toBe('down');
    expect(withCredentials(other.requests)).toEqual([]);
  });
});
