import type { Page } from '@playwright/test';
import { Secrets } from '../../common/secrets.js';
import { loadSettings } from '../../common/settings/load.js';
import { openVision, type VisionNeeds } from '../../fixtures/vision.js';
import { HumanCheck } from '../../pages/human-check/human-check.js';
import { Journal } from '../../pages/journal.js';
import type { Vision } from '../../vision/vision.js';
import { test as base } from '../support/test.js';
import { startMessagesApi, type MessagesApi } from './messages-api.js';

export const PASSWORD = 'Tr0ub4dor&horse';

interface Options {
  env?: NodeJS.ProcessEnv;
  secrets?: string[];
  budgetMs?: number;
}

export const test = base.extend<{
  api: MessagesApi;
  /** The fixtures of one attempt, with VISION on. */
  stage: (page: Page, options?: Options) => VisionNeeds;
  /** Vision as a flow gets it, talking to `api`. */
  see: (page: Page, options?: Options) => Promise<Vision>;
}>({
  api: async ({}, use) => {
    const api = await startMessagesApi();
    await use(api);
    await api.close();
  },

  stage: async ({ api, folder }, use) => {
    await use((page, { env, secrets = [], budgetMs = 150_000 } = {}) => {
      const login = { LOGIN_URL: 'http://127.0.0.1/', LOGIN_PASSWORD: PASSWORD, WATCH_DIR: folder };
      const settings = loadSettings({ env: { ...login, ...api.env, ...env }, envFile: false });
      const journal = new Journal(() => undefined, budgetMs);
      const humanCheck = new HumanCheck({ page, settings, journal });
      return { page, settings, journal, humanCheck, secrets: new Secrets([PASSWORD, ...secrets]) };
    });
  },

  see: ({ stage }, use) => use((page, options) => openVision(stage(page, options))),
});
