import { test as base } from '@playwright/test';
import { startDemoSite, type DemoOptions, type DemoSite } from '../../demo/site.js';

export const test = base.extend<{ demo: (options: DemoOptions) => Promise<DemoSite> }>({
  demo: async ({}, use) => {
    const sites: DemoSite[] = [];
    await use(async (options) => sites[sites.push(await startDemoSite(options)) - 1]!);
    await Promise.all(sites.map((site) => site.close()));
  },
});
