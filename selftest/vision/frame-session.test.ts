import { expect } from '@playwright/test';
import { ownCdpSession } from '../../browser/internals/frame-session.js';
import { test } from '../support/test.js';

test('Playwright still words its error for a frame without a process of its own as frame-session.ts expects', async ({
  page,
}) => {
  await page.setContent('<iframe srcdoc="In the same process"></iframe>');
  const [main, child] = await Promise.all(page.frames().map(ownCdpSession));
  expect(main).toBeDefined();
  expect(child).toBeUndefined();
});
