import { expect } from '@playwright/test';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { withoutWaiting } from '../../browser/actions.js';
import {
  becameDownload,
  isFailedWait,
  isPagesDoing,
  networkErrorIn,
  summaryOf,
} from '../../browser/internals/errors.js';
import { checkUnrecorded, unrecorded } from '../../browser/internals/unrecorded.js';
import { contents } from '../secrets/leaks.js';
import { test } from '../support/test.js';

const errorOf = (act: Promise<unknown>) =>
  act.then(
    () => new Error('It did not fail'),
    (error: unknown) => error as Error,
  );

test('unrecorded.ts: _wrapApiCall keeps a read out of the trace', async ({ context, page, folder }) => {
  await checkUnrecorded(context);
  await context.tracing.start();
  await page.evaluate('"in the trace"');
  expect(await unrecorded(page.mainFrame(), () => page.evaluate('"kept out"'))).toBe('kept out');
  await context.tracing.stop({ path: join(folder, 'trace.zip') });

  const trace = Object.values(contents(folder)).join();
  expect(trace).toContain('in the trace');
  expect(trace).not.toContain('kept out');
});

test('unrecorded.ts: a changed _wrapApiCall is an error that names it', async () => {
  for (const changed of [
    {},
    { _wrapApiCall: () => Promise.resolve() },
    { _wrapApiCall: () => Promise.reject(new Error()) },
  ])
    await expect(checkUnrecorded(changed as never)).rejects.toThrow('_wrapApiCall has changed');
});

test("errors.ts: Playwright's error texts still say whose fault it was", async ({ page }) => {
  await page.setContent('<input type="number"><input type="checkbox" onclick="return false"><p>One</p><p>Two</p>');
  const gone = await page.locator('p').last().elementHandle();
  const faults = {
    'two matches': await errorOf(page.locator('p').click()),
    'letters in a number box': await errorOf(page.locator('[type=number]').fill('abc')),
    'a box that stays empty': await errorOf(page.locator('[type=checkbox]').check()),
    'a removed element': await errorOf(gone!.evaluate((node) => node.remove()).then(() => gone!.click())),
  };
  for (const [name, error] of Object.entries(faults)) expect(isPagesDoing(error), name).toBe(true);

  const waitInVain = () => expect(page.locator('h1')).toBeVisible({ timeout: 1 });
  const message = stripVTControlCharacters((await errorOf(waitInVain())).message);
  expect(isFailedWait(message)).toBe(true);
  expect(summaryOf(message)).toContain("Locator: locator('h1')");

  const bug = await errorOf(page.evaluate('missing()'));
  expect([isPagesDoing(bug), isFailedWait(bug.message)]).toEqual([false, false]);
  expect(networkErrorIn(await errorOf(page.goto('http://nowhere.invalid')))).toBe('net::ERR_NAME_NOT_RESOLVED');
});

test('errors.ts and noWaitAfter: a download is told apart, and a click does not wait for the server', async ({
  page,
  serve,
}) => {
  const server = await serve({
    '/': '<a href="/hangs">Go</a>',
    '/file': { headers: { 'content-disposition': 'attachment' }, html: 'statement' },
    '/hangs': () => new Promise(() => undefined),
  });
  expect(becameDownload(await errorOf(page.goto(`${server.url}/file`)))).toBe(true);
  await page.goto(server.url);
  await expect(page.getByRole('link').click(withoutWaiting(60_000))).resolves.toBeUndefined();
});
