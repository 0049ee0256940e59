import { expect } from '@playwright/test';
import { FIELDS, FORM, ONE_LOGIN, siteWith } from '../screens/site.js';
import { posts, test } from '../support/flow.js';

const ODD = `<form method="post" action="/session">${FIELDS}<button formaction="/other">Sign in</button><button>Create session</button></form>`;

test('selectors and pasted locators win over detection, in any frame', async ({ signIn, site }) => {
  const decoy = FORM.replace('/session', '/other').replaceAll('name="', 'name="other-');
  const result = await signIn(
    siteWith(`${decoy}<iframe src="/frame"></iframe>`, { '/frame': ODD.replace('<form', '<form target="_top"') }),
    {
      LOGIN_USERNAME_SELECTOR: '[name=user]',
      LOGIN_PASSWORD_SELECTOR: `page.locator('iframe').contentFrame().getByLabel('Password')`,
      LOGIN_SUBMIT_SELECTOR: `getByRole('button', { name: /create/i })`,
    },
  );
  expect(result).toMatchObject({ verdict: 'up', hints: [] });
  expect(posts(site)).toEqual(ONE_LOGIN);
});

test('a stale selector falls through to detection with a hint', async ({ signIn }) => {
  const result = await signIn(siteWith(), { LOGIN_SUBMIT_SELECTOR: '#gone' });
  expect(result).toMatchObject({ verdict: 'up', hints: [expect.stringContaining('LOGIN_SUBMIT_SELECTOR (#gone)')] });
});

for (const [name, value] of [
  ['LOGIN_USERNAME_SELECTOR', 'input['],
  ['LOGIN_SUCCESS_SELECTOR', 'input['],
  ['LOGIN_FIELDS', '{"input[": "a"}'],
]) {
  test(`an invalid ${name} is an error that names it, before anything is sent`, async ({ signIn, site }) => {
    const result = await signIn(siteWith(), { [name]: value });
    expect(result).toMatchObject({
      reason: 'flow-does-not-load',
      message: expect.stringContaining(`${name} is not valid`),
    });
    expect(site.requests).toEqual([]);
  });
}

test('not even a selector puts the password into a plain text box', async ({ signIn }) => {
  const routes = siteWith(FORM.replace('<button', '<input id="note" name="note"><button'));
  const result = await signIn(routes, { LOGIN_PASSWORD_SELECTOR: '#note' });
  expect(result).toMatchObject({ verdict: 'error', reason: 'not-a-password-box', submitted: false });
});

test('the user is asked to open a form that is hidden', async ({ page, signIn, events }) => {
  // Nothing about the square says that it opens the form.
  const hidden = `<h1>Acme</h1><p id="square" style="width:30px;height:30px" onclick="box.hidden = false"></p><div id="box" hidden>${FORM}</div>`;
  const result = signIn(siteWith(hidden), { HANDOFF_WAIT: '2m' });
  await expect.poll(() => events).toMatchObject([{ type: 'handoff-start', subject: 'form', reason: 'form-hidden' }]);
  await page.locator('#square').click();
  expect(await result).toMatchObject({ verdict: 'up' });
});
