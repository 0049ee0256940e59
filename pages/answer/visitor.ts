import type { BrowserContext } from '@playwright/test';
import type { Settings } from '../../common/settings/schema.js';
import { until } from '../../common/wait.js';
import type { Visit } from './evidence.js';
import { landingPage } from './exchange.js';
import { isLoading } from './page-traits.js';
import { requestFailure } from './request-failure.js';
import { look } from './sight.js';
import { Traffic } from './traffic.js';

const SETTLED_MS = 1500;

/** Loads an address in a context that has not signed in, and closes that context. */
export async function visit(
  context: BrowserContext,
  url: string,
  settings: Settings,
  timeoutMs: number,
): Promise<Visit> {
  try {
    const page = await context.newPage();
    const traffic = new Traffic(page);
    page.goto(url, { waitUntil: 'commit', timeout: timeoutMs }).catch(() => undefined);
    const seen = await until<Visit>(async () => {
      const landing = landingPage(traffic.exchanges);
      if (!landing?.status && !landing?.failure) return undefined;
      if (landing.status === 401) return 'refused';
      const sight = await look(page, settings);
      if (!sight?.url.startsWith('http') && !landing.failure) return undefined;
      if (!sight || requestFailure(landing, sight.lines)) return sight && 'unknown';
      if (sight.form !== 'none') return sight;
      if (traffic.quietMs() < SETTLED_MS || sight.inTransit) return undefined;
      if ((landing.status ?? 0) >= 400) return 'refused';
      return sight.lines.length > 0 && !isLoading(sight) ? sight : undefined;
    }, timeoutMs);
    return seen ?? 'unknown';
  } catch {
    return 'unknown';
  } finally {
    await context.close().catch(() => undefined);
  }
}
