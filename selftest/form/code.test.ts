import { expect } from '@playwright/test';
import { TOTP } from 'otpauth';
import { redirect } from '../support/server.js';
import { posts, test, USER } from '../support/flow.js';
import { FIELDS, FORM, SESSION, siteWith } from '../screens/site.js';

const LOGIN_TOTP_SECRET = 'JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP';
const prompt = (boxes: string) =>
  `<h1>Two-factor authentication</h1><form method="post" action="/code">${boxes}<button>Verify</button></form>`;
const six = (more = '') => `<input name="code" maxlength="1" size="1" ${more}>`.repeat(6);

const PAGES: Record<string, [login: string, next?: string]> = {
  'one box': [FORM, prompt('<input name="code" autocomplete="one-time-code">')],
  'six plain boxes': [FORM, prompt(six())],
  'six boxes that move on and send themselves': [
    FORM,
    prompt(six(`oninput="this.nextSibling.name ? this.nextSibling.focus() : this.form.submit()"`)),
  ],
  'a box in the login form': [
    `<form method="post" action="/code">${FIELDS}<label>One-time code <input name="code"></label><button>Sign in</button></form>`,
  ],
};

for (const [name, [login, next]] of Object.entries(PAGES)) {
  test(`sends the code once from ${name}`, async ({ signIn, site }) => {
    const routes = siteWith(login, {
      'POST /session': { html: next },
      'POST /code': ({ body }) => {
        const token = new URLSearchParams(body).getAll('code').join('');
        const isRight = new TOTP({ secret: LOGIN_TOTP_SECRET }).validate({ token, window: 3 }) !== null;
        return isRight ? redirect('/home', SESSION) : { status: 401, html: 'Wrong code' };
      },
    });
    expect(await signIn(routes, { LOGIN_TOTP_SECRET })).toMatchObject({ verdict: 'up' });
    expect(posts(site).filter(({ path }) => path === '/code')).toHaveLength(1);
  });
}

test('with LOGIN_PASSWORDLESS, the stock flow asks for the code once, and says so', async ({ signIn, site }) => {
  const routes = {
    '/login':
      '<form method="post" action="/mail"><input type="email" name="user"><button>Email me a code</button></form>',
    'POST /mail': '<h1>Check your email</h1><form><label>Code <input autocomplete="one-time-code"></label></form>',
  };
  expect(await signIn(routes, { LOGIN_PASSWORDLESS: 'true', LOGIN_PASSWORD: '' })).toMatchObject({
    verdict: 'challenged',
    reason: 'code-sent',
    accepted: false,
  });
  expect(posts(site)).toEqual([{ path: '/mail', user: USER }]);
});
