import { defineConfig } from '@playwright/test';
import { CHROME_FLAGS } from '../browser/internals/chrome-flags.js';
import { findBrowser } from '../browser/find-browser.js';

export default defineConfig({
  testMatch: '**/*.test.ts',
  outputDir: '../test-results/selftest',
  fullyParallel: true,
  forbidOnly: !!process.env.CI,
  retries: 0,
  // More workers than cores, since many tests spend their time waiting for a page to settle.
  workers: 3,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: process.env.CI ? 'dot' : 'list',
  use: {
    launchOptions: {
      executablePath: findBrowser(process.env.BROWSER_PATH),
      // Nothing but loopback resolves.
      args: [
        ...CHROME_FLAGS,
        '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
      ],
    },
  },
});
