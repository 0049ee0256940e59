import type { BrowserContext, Page } from '@playwright/test';
import { CLEARANCE_COOKIES } from '../../common/cookies.js';
import { SECOND } from '../../common/duration.js';
import type { Settings } from '../../common/settings/schema.js';
import { isPending, landingPage } from '../answer/exchange.js';
import { offersSignIn } from '../answer/page-traits.js';
import { look } from '../answer/sight.js';
import { Traffic } from '../answer/traffic.js';
import { until } from '../../common/wait.js';

/** The share of pixels in which two screenshots differ. */
export type Difference = (one: Buffer, other: Buffer) => number;
type Visit = Buffer | 'turned-away' | 'unknown';

const SETTLED_MS = 1.5 * SECOND;
const LEAST_DIFFERENCE = 0.002;
/** How much more a stranger's page must differ than the same page does from one load to the next. */
const OVER_CHANCE = 4;

/**
 * Whether the page is one that only this login's session gets: loaded again with the session it comes back, and loaded
 * without it, it does not. No words on the page can bring that about.
 */
export async function isOwedToSession(
  page: Page,
  settings: Settings,
  difference: Difference,
  timeoutMs: number,
): Promise<boolean> {
  const url = page.url();
  const shown = await page.screenshot({ timeout: timeoutMs });
  const strangers = await strangerContext(page, settings);
  try {
    const [member, stranger] = await Promise.all([
      visit(page.context(), url, settings, timeoutMs),
      visit(strangers, url, settings, timeoutMs),
    ]);
    if (typeof member === 'string' || stranger === 'unknown') return false;
    if (stranger === 'turned-away') return true;
    return difference(shown, stranger) > Math.max(LEAST_DIFFERENCE, OVER_CHANCE * difference(shown, member));
  } finally {
    await strangers.close();
  }
}

/** It has the cookies that outlast an attempt, so that a session among them proves nothing. */
async function strangerContext(page: Page, { LOGIN_KEEP_COOKIES }: Settings): Promise<BrowserContext> {
  const browser = page.context().browser();
  if (!browser) throw new Error('The page has no browser.');
  const kept = [...CLEARANCE_COOKIES, ...LOGIN_KEEP_COOKIES];
  const cookies = (await page.context().cookies()).filter(({ name }) => kept.includes(name));
  const storageState = { cookies, origins: [] };
  return browser.newContext({ viewport: page.viewportSize(), acceptDownloads: false, storageState });
}

async function visit(context: BrowserContext, url: string, settings: Settings, timeoutMs: number): Promise<Visit> {
  const page = await context.newPage();
  const traffic = new Traffic(page);
  try {
    // What became of the request is in the traffic.
    page.goto(url, { waitUntil: 'commit', timeout: timeoutMs }).catch(() => undefined);
    const seen = await until<Visit>(async () => {
      const sight = traffic.quietMs() >= SETTLED_MS ? await look(page, settings) : undefined;
      const landing = landingPage(traffic.exchanges);
      if (!sight || sight.inTransit || !landing || isPending(landing)) return undefined;
      const { status, headers } = landing;
      if (!status || headers['cf-mitigated']) return 'unknown';
      if (status === 401 || status === 403 || sight.form !== 'none' || offersSignIn(sight)) return 'turned-away';
      return status >= 400 ? 'unknown' : page.screenshot({ timeout: timeoutMs });
    }, timeoutMs);
    return seen ?? 'unknown';
  } catch {
    return 'unknown';
  } finally {
    await page.close();
  }
}
