import { expect, type Page } from '@playwright/test';
import type { ControlRole } from '../../pages/fallback.js';
import { test } from '../support/test.js';
import { FIELDS, FORM, ONE_LOGIN, posts, signIn, site } from './site.js';

const ODD = `<form method="post" action="/session">${FIELDS}<button formaction="/other">Sign in</button><button>Create session</button></form>`;
/** Nothing about the square says that it opens the form. */
const HIDDEN = `<h1>Acme</h1><p id="square" style="width:30px;height:30px" onclick="box.hidden = false"></p><div id="box" hidden>${FORM}</div>`;

/** A fallback that knows one answer, and records what it is asked. */
function fallbackWith(asked: string[], answers: Record<string, string> = {}) {
  return ({ page }: { page: Page }) => {
    const answer = (source: string) => async (role: ControlRole) => {
      asked.push(`${source} ${role}`);
      const selector = answers[`${source} ${role}`];
      return selector ? page.locator(selector) : undefined;
    };
    return { remembered: answer('remembered'), locate: answer('locate'), readAnswer: async () => undefined };
  };
}

test('selectors and pasted locators win over detection, in any frame', async ({ browser, serve }) => {
  const decoy = FORM.replace('/session', '/other').replaceAll('name="', 'name="other-');
  const server = await serve(
    site(`${decoy}<iframe src="/frame"></iframe>`, { '/frame': ODD.replace('<form', '<form target="_top"') }),
  );
  const result = await signIn(browser, server.url, {
    LOGIN_USERNAME_SELECTOR: '[name=user]',
    LOGIN_PASSWORD_SELECTOR: `page.locator('iframe').contentFrame().getByLabel('Password')`,
    LOGIN_SUBMIT_SELECTOR: `getByRole('button', { name: /create/i })`,
  });
  expect(result).toMatchObject({ verdict: 'up', hints: [] });
  expect(posts(server)).toEqual(ONE_LOGIN);
});

test('a stale selector falls through to detection with a hint, and costs no fallback', async ({ browser, serve }) => {
  const server = await serve(site(FORM));
  const asked: string[] = [];
  const result = await signIn(
    browser,
    server.url,
    { LOGIN_SUBMIT_SELECTOR: '#gone' },
    { fallback: fallbackWith(asked) },
  );
  expect(result).toMatchObject({ verdict: 'up', hints: [expect.stringContaining('LOGIN_SUBMIT_SELECTOR (#gone)')] });
  expect(asked).toEqual([]);
});

for (const name of ['LOGIN_USERNAME_SELECTOR', 'LOGIN_SUCCESS_SELECTOR']) {
  test(`an invalid ${name} is an error that names it, before anything is sent`, async ({ browser, serve }) => {
    const server = await serve(site(FORM));
    await expect(signIn(browser, server.url, { [name]: 'input[' })).rejects.toThrow(`${name} is not valid`);
    expect(posts(server)).toEqual([]);
  });
}

test('not even a selector puts the password into a plain text box', async ({ browser, serve }) => {
  const server = await serve(site(FORM.replace('<button', '<input id="note" name="note"><button')));
  const result = await signIn(browser, server.url, { LOGIN_PASSWORD_SELECTOR: '#note' });
  expect(result).toMatchObject({ verdict: 'error', reason: 'not-a-password-box', submitted: false });
});

test('a remembered locator comes before vision', async ({ browser, serve }) => {
  const server = await serve(site(HIDDEN));
  const asked: string[] = [];
  const fallback = fallbackWith(asked, { 'remembered opener': '#square' });
  expect(await signIn(browser, server.url, {}, { fallback })).toMatchObject({ verdict: 'up' });
  expect(asked).toEqual(['remembered opener']);
});

test('the user comes after vision, for a form that is hidden', async ({ browser, serve }) => {
  const server = await serve(site(HIDDEN));
  const asked: string[] = [];
  const result = await signIn(
    browser,
    server.url,
    { HANDOFF_WAIT: '2m' },
    {
      fallback: fallbackWith(asked),
      onEvent: async ({ type }, { page }) => {
        if (type !== 'handoff-start') return;
        asked.push('user');
        await page.locator('#square').click();
      },
    },
  );
  expect(result.verdict).toBe('up');
  expect([...new Set(asked)]).toEqual(['remembered opener', 'locate opener', 'user']);
});

test('an answer that points into a sign-up form is not used', async ({ browser, serve }) => {
  const server = await serve(site(FORM.replace('Sign in', 'Sign up')));
  const fallback = fallbackWith([], { 'locate password': '[name=pass]', 'locate username': '[name=user]' });
  expect(await signIn(browser, server.url, {}, { fallback })).toMatchObject({ reason: 'no-login-form' });
  expect(posts(server)).toEqual([]);
});

test('a site that is plainly down costs no question to vision', async ({ browser, serve }) => {
  const server = await serve(site('<h1>Down for maintenance</h1><p>We will be back shortly.</p>'));
  const asked: string[] = [];
  expect(await signIn(browser, server.url, {}, { fallback: fallbackWith(asked) })).toMatchObject({ verdict: 'down' });
  expect(asked.filter((question) => question.startsWith('locate'))).toEqual([]);
});
