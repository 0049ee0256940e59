import { expect } from '@playwright/test';
import { hasSettled } from '../../pages/form/choose/patience.js';
import { test } from '../support/test.js';
import { FIELDS, FORM, ONE_LOGIN, posts, signIn, site, USER } from './site.js';

const SECURE = 'https://login.localhost/';
const postingTo = (action: string, more = '') => FORM.replace('action="/session"', `action="${action}" ${more}`);

const DOWNGRADES: Record<string, (plain: string) => string> = {
  'a page': (plain) => `<script>location = '${plain}'</script>`,
  'a form action': (plain) => postingTo(`${plain}/session`),
  "a button's action": (plain) => FORM.replace('<button', `<button formaction="${plain}/session"`),
  'a script': (plain) => postingTo('/session', `onsubmit="this.action = '${plain}/session'"`),
  'a redirect': () => postingTo('/moved'),
};

for (const [name, pageFor] of Object.entries(DOWNGRADES)) {
  test(`holds the password back when ${name} leaves HTTPS`, async ({ browser, serve }) => {
    const plain = await serve(site(FORM));
    const result = await signIn(
      browser,
      SECURE,
      {},
      {
        // Stands in for an HTTPS server, which would need a certificate.
        prepare: ({ page }) =>
          page.route(`${SECURE}**`, (route) =>
            route.request().url().endsWith('/moved')
              ? route.fulfill({ status: 307, headers: { location: `${plain.url}/session` } })
              : route.fulfill({ contentType: 'text/html', body: pageFor(plain.url) }),
          ),
      },
    );
    expect(result).toMatchObject({ verdict: 'down', reason: 'insecure-login' });
    expect(posts(plain)).toEqual([]);
  });
}

test('names LOGIN_USERNAME when the form needs one', async ({ browser, serve }) => {
  const server = await serve(site(FORM));
  const result = await signIn(browser, server.url, { LOGIN_USERNAME: '' });
  expect(result).toMatchObject({
    verdict: 'error',
    message: expect.stringContaining('LOGIN_USERNAME'),
    submitted: false,
  });
});

test('types nothing into a page of other forms, and gives up long before the timeout', async ({ browser, serve }) => {
  const server = await serve(
    site(`<h1>Join us</h1><form method="post">${FIELDS}<button>Sign up</button></form>
      <form method="post"><input name="email" type="email"><button>Subscribe</button></form><a href="/g">Sign in with Google</a>`),
  );
  const typed: string[] = [];
  // A search that took the whole WATCH_TIMEOUT would outlast the test.
  const result = await signIn(
    browser,
    server.url,
    { WATCH_TIMEOUT: '4m', HANDOFF_WAIT: '3m' },
    {
      prepare: async ({ page }) => {
        await page.exposeFunction('typed', (name: string) => typed.push(name));
        await page.addInitScript(`addEventListener('input', (event) => typed(event.target.name))`);
      },
    },
  );
  expect(result).toMatchObject({ verdict: 'down', reason: 'no-login-form', submitted: false, reached: 'page' });
  expect(result.events.map(({ type }) => type)).not.toContain('handoff-start');
  expect(typed).toEqual([]);
  expect(server.requests.map(({ path }) => path)).not.toContain('/g');
});

test('waits for as long as a form may still come', () => {
  const page = {
    url: '',
    title: '',
    text: 'Welcome',
    loading: false,
    spinner: false,
    scripted: true,
    controls: [],
    regions: [],
  };
  const CASES: [change: object, quietMs: number, unchangedMs: number, settled: boolean][] = [
    [{ scripted: false }, 1500, 1500, true],
    [{}, 5000, 5000, false],
    [{}, 9000, 9000, true],
    [{}, 0, 9000, false],
    [{}, 0, 25_000, true],
    [{ loading: true }, 25_000, 25_000, false],
    [{ spinner: true }, 80_000, 80_000, false],
    [{ text: '' }, 80_000, 80_000, false],
    [{ text: 'Wird geladen …' }, 80_000, 80_000, false],
  ];
  for (const [change, quietMs, unchangedMs, settled] of CASES) {
    expect
      .soft(hasSettled([{ ...page, ...change }], { quietMs, unchangedMs }), JSON.stringify([change, quietMs]))
      .toBe(settled);
  }
});

test('does not send again a form that sent itself', async ({ browser, serve }) => {
  const selfSending = FORM.replace('type="password"', 'type="password" oninput="this.form.submit()"');
  const server = await serve(
    site(selfSending, { 'POST /session': `<p role="alert">Wrong password</p>${selfSending}` }),
  );
  expect(await signIn(browser, server.url)).toMatchObject({
    submitted: true,
    verdict: expect.not.stringMatching(/^up$/),
  });
  expect(posts(server)).toEqual(ONE_LOGIN);
});

test('puts the password in whole, and again if the page has cleared it by the time of sending', async ({
  browser,
  serve,
}) => {
  const server = await serve(
    site(`${FORM}<script>keys = new Set(); onkeydown = (event) => keys.add(event.key)</script>`),
  );
  let keys;
  const result = await signIn(
    browser,
    server.url,
    {},
    {
      beforeSubmit: async ({ page }) => (keys = await page.evaluate('document.forms[0].reset(), [...keys]')),
    },
  );
  expect(result.verdict).toBe('up');
  expect(keys).toEqual(['End']);
  expect(posts(server)).toEqual(ONE_LOGIN);
});

test('sends nothing while the button stays disabled', async ({ browser, serve }) => {
  const server = await serve(site(FORM.replace('<button', '<button disabled')));
  const result = await signIn(browser, server.url);
  expect(result).toMatchObject({ verdict: 'down', reason: 'submit-disabled', submitted: false });
});

test('stops at a username that the site refuses', async ({ browser, serve }) => {
  const step =
    '<h1>Sign in</h1><form method="post" action="/who"><input type="email" name="user"><button>Next</button></form>';
  const server = await serve(
    site(step, { 'POST /who': `<p role="alert">No account with that email was found</p>${step}` }),
  );
  expect(await signIn(browser, server.url)).toMatchObject({ verdict: 'rejected', submitted: false });
  expect(posts(server)).toEqual([{ path: '/who', user: USER }]);
});
