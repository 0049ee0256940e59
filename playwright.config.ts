import { defineConfig, type PlaywrightTestConfig } from '@playwright/test';
import { dirname, extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { appendReporter } from './browser/internals/variables.js';
import { readAttemptJob, workPaths, type AttemptJob } from './common/attempt-job.js';
import { SECOND } from './common/duration.js';
import { hasLoginSettings, loadGeneralSettings, loadSettings } from './common/settings/load.js';
import { UsageError } from './common/usage-error.js';

// Traces and reports are private to the user.
process.umask(0o077);

const job = readAttemptJob();
const { demo, settings } = readSettings();

export default defineConfig({
  // The schedule is the retry.
  retries: 0,
  workers: 1,
  // A little more than WATCH_TIMEOUT, so that the verdict comes first.
  timeout: settings.WATCH_TIMEOUT + 5 * SECOND,
  captureGitInfo: { commit: false, diff: false },
  build: { external: ['**/dist/**'] },
  use: { trace: 'on', viewport: { width: 1280, height: 800 } },
  ...(job ? forParent(job) : byHand()),
});

/** One attempt of `check`, `watch` or `tick`. Everything is written inside the parent's folder. */
function forParent(job: AttemptJob): PlaywrightTestConfig {
  const { entry, results, report } = workPaths(job.workDir);
  return {
    testDir: dirname(job.flow),
    outputDir: results,
    projects: [{ testDir: entry, testMatch: '*' }],
    reporter: [
      [ownModule('report/scrub-reporter')],
      [ownModule('report/attempt-reporter'), { job }],
      ['html', { open: 'never', outputFolder: report, noSnippets: true }],
    ],
  };
}

/** A plain `npx playwright test`. */
function byHand(): PlaywrightTestConfig {
  // --reporter replaces the list below.
  if (process.argv.some((argument) => /^--reporter(=|$)/.test(argument))) {
    appendReporter(ownModule('report/scrub-reporter'));
  }
  return {
    testDir: 'tests',
    outputDir: 'test-results/flows',
    globalSetup: demo ? ownModule('demo/global-setup') : undefined,
    metadata: demo ? { site: 'The demo site, because no LOGIN_ setting exists' } : {},
    reporter: [[ownModule('report/scrub-reporter')], ['list'], ['html', { open: 'never' }]],
  };
}

function readSettings() {
  try {
    const demo = !hasLoginSettings();
    return { demo, settings: demo ? loadGeneralSettings() : loadSettings() };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // Playwright would bury the message under a stack trace.
    console.error(error.message);
    process.exit(2);
  }
}

/** This file runs as source and from dist/. */
function ownModule(name: string): string {
  return fileURLToPath(new URL(name + extname(import.meta.url), import.meta.url));
}
