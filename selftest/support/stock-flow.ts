import type { Browser, Page } from '@playwright/test';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AttemptEvent } from '../../common/events.js';
import { Secrets } from '../../common/secrets.js';
import { loadSettings } from '../../common/settings/load.js';
import type { Settings } from '../../common/settings/schema.js';
import { openAccount } from '../../fixtures/account.js';
import { openContext } from '../../fixtures/context.js';
import { Traffic } from '../../pages/answer/traffic.js';
import type { Fallback } from '../../pages/fallback.js';
import { HumanCheck } from '../../pages/human-check/human-check.js';
import { Journal, VerdictError } from '../../pages/journal.js';
import { LoginPage } from '../../pages/login-page.js';

export interface Stage {
  page: Page;
  settings: Settings;
  secrets: Secrets;
  journal: Journal;
  humanCheck: HumanCheck;
}

export interface StockFlowOptions {
  /** Called before the first step. */
  prepare?: (stage: Stage) => unknown;
  onEvent?: (event: AttemptEvent, stage: Stage) => unknown;
  fallback?: (stage: Stage) => Fallback | Promise<Fallback>;
  /** Called between the human check and submitting. */
  beforeSubmit?: (stage: Stage) => unknown;
}

/** The steps of tests/login.spec.ts in this process, which spares a test the start of a runner and a browser. */
export async function runStockFlow(browser: Browser, env: NodeJS.ProcessEnv, options: StockFlowOptions = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'lw-flow-'));
  const settings = loadSettings({ env: { WATCH_DIR: folder, HANDOFF_WAIT: '0s', ...env }, envFile: false });
  const secrets = new Secrets([]);
  const opened = await openContext({ browser, settings, secrets });
  const page = await opened.context.newPage();
  const events: AttemptEvent[] = [];
  const journal = new Journal((event) => {
    events.push(event);
    options.onEvent?.(event, stage);
  }, settings.WATCH_TIMEOUT);
  const traffic = new Traffic(page, { password: settings.LOGIN_PASSWORD, onSent: () => journal.sent() });
  const humanCheck = new HumanCheck({ page, settings, journal });
  const stage = { page, settings, secrets, journal, humanCheck };
  try {
    await options.prepare?.(stage);
    const fallback = await options.fallback?.(stage);
    const loginPage = new LoginPage({ ...stage, traffic, fallback, newContext: () => browser.newContext() });
    const outcome = await (async () => {
      await loginPage.open();
      await loginPage.enter(openAccount({ settings, secrets, traffic }));
      await humanCheck.pass();
      await options.beforeSubmit?.(stage);
      await loginPage.submit();
      return loginPage.answer();
    })().catch((error) => {
      if (error instanceof VerdictError) return error.outcome;
      throw error;
    });
    return { ...journal.close(outcome, String), events };
  } finally {
    await opened.close();
    await rm(folder, { recursive: true, force: true });
  }
}
