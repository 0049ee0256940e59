import { expect } from '@playwright/test';
import { ownCdpSession } from '../../browser/internals/frame-session.js';
import { test } from '../support/test.js';

test("frame-session.ts: the error for a frame in its parent's process is recognised", async ({ page }) => {
  await page.setContent('<iframe srcdoc="inside"></iframe>');

  expect(await ownCdpSession(page.frames()[1])).toBeUndefined();
  expect(await ownCdpSession(page.mainFrame())).toBeDefined();
});
