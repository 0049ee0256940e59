import { expect, test } from '../fixtures/test.js';

test('login works', async ({ loginPage, humanCheck, account }) => {
  await loginPage.open();
  await loginPage.enter(account);
  await humanCheck.pass();
  await loginPage.submit();
  await expect(loginPage).toBeSignedIn();
});
