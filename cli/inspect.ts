import type { Browser } from '@playwright/test';

import { plainLine } from '../common/plain-text.js';
import { loadGeneralSettings } from '../common/settings/load.js';
import { withScheme } from '../common/url.js';
import { launchChrome } from '../browser/launch.js';
import { inspectUrl, type Inspection } from '../pages/form/inspect.js';
import { checkSelectors, type Selectors } from '../pages/form/selectors.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';

export async function run({ args, envFile, json }: Invocation): Promise<number> {
  const settings = loadGeneralSettings({ envFile });
  for (const warning of settings.warnings) console.error(warning);
  // Stealth is for human checks, which this command does not try to pass.
  const browser = await launchChrome({ path: settings.BROWSER_PATH, headless: true, stealth: false });
  let allLoaded = true;
  try {
    for (const url of args) {
      const inspection = await inspectAlone(browser, url, settings);
      console.log(json ? JSON.stringify(inspection) : inspectionLines(inspection).join('\n'));
      allLoaded &&= !inspection.error;
    }
  } finally {
    await browser.close();
  }
  return allLoaded ? 0 : EXIT.down;
}

function inspectionLines({ url, found, username, password, submit, opener, error }: Inspection): string[] {
  const lines = found
    ? [
        `username  ${username?.locator ?? 'none'}`,
        `password  ${password?.locator ?? 'asked for after the username'}`,
        `submit    ${submit?.locator ?? 'the Enter key'}`,
      ]
    : [
        error ? `could not be read: ${error}` : 'no login form on the page as it loads',
        ...(opener ? [`an attempt would press ${opener.locator}`] : []),
      ];
  return [plainLine(url, 2000), ...lines.map((line) => `  ${line}`)];
}

/** In a context of its own, so that no page's cookies or hangs affect the next. */
async function inspectAlone(browser: Browser, url: string, selectors: Selectors): Promise<Inspection> {
  const context = await browser.newContext({ acceptDownloads: false });
  try {
    const page = await context.newPage();
    await checkSelectors(page, selectors);
    return { ...(await inspectUrl(page, withScheme(url), selectors)), url };
  } finally {
    await context.close();
  }
}
