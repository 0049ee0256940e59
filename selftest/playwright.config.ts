import { defineConfig } from '@playwright/test';
import { CHROME_FLAGS } from '../browser/internals/chrome-flags.js';
import { CHROME, HEADLESS_CHROME } from './support/browser.js';

/** What the headless build does differently: requests on a browser's session, windows and pixels. */
const NEEDS_CHROME = ['human/*.test.ts', 'vision/masking.test.ts', 'status/live-view.test.ts'];

const args = [
  ...CHROME_FLAGS,
  // Nothing but loopback resolves.
  '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  // As Chrome does by itself, so that another site's frame is as hard to reach as it is for a user.
  '--site-per-process',
];

export default defineConfig({
  outputDir: '../test-results/selftest',
  fullyParallel: true,
  forbidOnly: !!process.env.CI,
  retries: 0,
  // More workers than cores, since many tests spend their time waiting for a page to settle.
  workers: 4,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: process.env.CI ? 'dot' : 'list',
  projects: [
    {
      name: 'chrome',
      testMatch: NEEDS_CHROME,
      use: { launchOptions: { executablePath: CHROME, args } },
    },
    {
      name: 'headless',
      testMatch: '*.test.ts',
      testIgnore: NEEDS_CHROME,
      use: { launchOptions: { executablePath: HEADLESS_CHROME, args } },
    },
  ],
});
