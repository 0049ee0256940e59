import { expect } from '@playwright/test';
import { SITEKEY } from '../../demo/turnstile/keys.js';
import type { Turnstile } from '../../demo/turnstile/server.js';
import { redirect, type Routes, type Seen } from '../support/server.js';
import { runStockFlow } from '../support/stock-flow.js';
import { explicit, implicit, loginForm, test } from './stage.js';

const ACCOUNT = { LOGIN_USERNAME: 'ada', LOGIN_PASSWORD: 'open-sesame-42' };

/** Holds the form back, runs the widget, and sends the form when there is a token. */
const RUN_ON_SUBMIT = `<script>
  const form = document.querySelector('#login');
  form.onsubmit = (event) => { event.preventDefault(); turnstile.execute(); };
  window.onToken = () => form.submit();
  </script>`;

function routes(turnstile: Turnstile, page: string, secret?: string): Routes {
  return {
    '/': page,
    'POST /session': async ({ body }: Seen) => {
      const { success } = await turnstile.verify(new URLSearchParams(body).get('cf-turnstile-response')!, secret);
      const refusal = '<p role="alert">Captcha verification failed. Please try again.</p>';
      return success ? redirect('/home') : { status: 403, html: page + refusal };
    },
    '/home': '<h1>Welcome back</h1><a href="/logout">Sign out</a>',
  };
}

const ON_SUBMIT: Record<string, [(turnstile: Turnstile) => string, number]> = {
  'declared, and wants a click': [
    (t) => implicit(t, SITEKEY.checkbox, 'data-execution="execute" data-appearance="execute" data-callback="onToken"'),
    1,
  ],
  'explicit and invisible': [(t) => explicit(t, { sitekey: SITEKEY.invisible, execution: 'execute' }), 0],
};

for (const [name, [markup, clicks]] of Object.entries(ON_SUBMIT)) {
  test(`signs in with a widget that runs on submit: ${name}`, async ({ browser, serve, turnstile }) => {
    const site = await serve(routes(turnstile, loginForm(markup(turnstile), RUN_ON_SUBMIT)));

    expect(await runStockFlow(browser, { ...ACCOUNT, LOGIN_URL: site.url })).toMatchObject({ verdict: 'up' });
    expect(site.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
    expect(turnstile.clicks).toBe(clicks);
  });
}

for (const [when, attributes, script] of [
  ['before', '', ''],
  ['on', 'data-execution="execute"', RUN_ON_SUBMIT],
]) {
  test(`a widget that fails ${when} submit is challenged, and no password is sent`, async ({
    browser,
    serve,
    turnstile,
  }) => {
    const widget = implicit(turnstile, SITEKEY.failing, `data-retry="never" data-error-callback="void" ${attributes}`);
    const site = await serve(routes(turnstile, loginForm(widget, script)));

    expect(await runStockFlow(browser, { ...ACCOUNT, LOGIN_URL: site.url })).toMatchObject({
      verdict: 'challenged',
      reason: 'human-check-failed',
      submitted: false,
    });
    expect(site.requests.filter(({ method }) => method === 'POST')).toEqual([]);
  });
}

test('a token that the server refuses is challenged, not rejected', async ({ browser, serve, turnstile }) => {
  const page = loginForm(implicit(turnstile, '3x00000000000000000000FF'));
  const site = await serve(routes(turnstile, page, '2x0000000000000000000000000000000AA'));

  const result = await runStockFlow(browser, { ...ACCOUNT, LOGIN_URL: site.url });
  expect(result).toMatchObject({ verdict: 'challenged', submitted: true });
  expect(result.message).toContain('verification failed');
  expect(turnstile.clicks).toBe(1);
});

test('a wrong password is rejected, and the fresh widget is left alone', async ({ browser, demo }) => {
  const site = await demo();

  expect(await runStockFlow(browser, { ...ACCOUNT, LOGIN_USERNAME: site.username, LOGIN_URL: site.url })).toMatchObject(
    { verdict: 'rejected' },
  );
  expect([site.logins, site.clicks]).toEqual([1, 1]);
});

test('signs in through a full-page challenge after submitting', async ({ browser, demo }) => {
  const site = await demo({ humanCheck: 'full-page-after-submit' });
  const env = { LOGIN_URL: site.url, LOGIN_USERNAME: site.username, LOGIN_PASSWORD: site.password };

  expect(await runStockFlow(browser, env)).toMatchObject({ verdict: 'up' });
  expect([site.logins, site.clicks]).toEqual([1, 1]);
});
