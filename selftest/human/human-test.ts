import type { Frame, Page } from '@playwright/test';
import { startDemoSite, type DemoOptions, type DemoSite } from '../../demo/site.js';
import { startTurnstile, type Turnstile } from '../../demo/turnstile/server.js';
import { test as base } from '../support/flow.js';

interface Fixtures {
  turnstile: Turnstile;
  demo: (options?: DemoOptions) => Promise<DemoSite>;
}

export const test = base.extend<Fixtures>({
  turnstile: async ({}, use) => {
    const turnstile = await startTurnstile({ thinkMs: 20 });
    await use(turnstile);
    await turnstile.close();
  },

  demo: async ({}, use) => {
    const sites: DemoSite[] = [];
    await use(async (options) => sites[sites.push(await startDemoSite(options)) - 1]!);
    await Promise.all(sites.map((site) => site.close()));
  },
});

export function loginForm(inside = '', after = ''): string {
  return `<!doctype html><title>Sign in</title><form id="login" method="post" action="/session">
    <input name="user" aria-label="Username"><input type="password" name="password" aria-label="Password">
    ${inside}<button>Sign in</button></form>${after}`;
}

export function implicit(turnstile: Turnstile, sitekey: string, attributes = ''): string {
  return `<div class="cf-turnstile" data-sitekey="${sitekey}" ${attributes}></div>
    <script src="${turnstile.scriptUrl}" async></script>`;
}

/** Nothing in the markup marks the container. The callback leaves the token in `window.token`. */
export function explicit(turnstile: Turnstile, options: object, delayMs = 0): string {
  return `<div id="slot"></div><script>
    const options = { ...${JSON.stringify(options)}, callback: (token) => { window.token = token; window.onToken?.(); } };
    window.draw = () => setTimeout(() => turnstile.render('#slot', options), ${delayMs});
    </script><script src="${turnstile.scriptUrl}?render=explicit&onload=draw" async></script>`;
}

export function widgetFrame(page: Page): Frame | undefined {
  return page.frames().find((frame) => frame.url().includes('/cdn-cgi/challenge-platform/'));
}

/** Clicks the stand-in's checkbox as the user would. */
export async function clickAsUser(page: Page): Promise<void> {
  await (await widgetFrame(page)!.frameElement()).click({ position: { x: 27, y: 32 } });
}
