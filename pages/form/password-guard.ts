import type { Page, Request } from '@playwright/test';
import { carries } from '../answer/carries.js';
import type { Login } from './choose/login.js';
import type { View } from './look.js';

/** The first plain HTTP address among the page, the form's frames and its action. */
export function insecureAddress({ frame: view, password, submit }: Login<View>): string | undefined {
  const addresses = [view.url, password?.action, submit?.action];
  for (let frame = view.frame.parentFrame(); frame; frame = frame.parentFrame()) addresses.push(frame.url());
  return addresses.find((address) => address?.startsWith('http:'));
}

/** Stops what no look at the form can foresee: a script, or a redirect, that takes the password to plain HTTP. */
export async function blockPlainHttp(page: Page, password: string, onBlock: (url: string) => void): Promise<void> {
  // Playwright's own routes are not asked about redirects.
  const session = await page.context().newCDPSession(page);
  session.on('Fetch.requestPaused', ({ requestId, request: { url, postData = '' } }) => {
    const blocked = carries({ url, body: postData }, password);
    if (blocked) onBlock(url);
    const reply = blocked
      ? session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' })
      : session.send('Fetch.continueRequest', { requestId });
    reply.catch(() => undefined);
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: 'http://*' }] });
}

/** Whether a request has this value as a whole field. */
export function holdsField(request: Request, value: string): boolean {
  return carries({ url: request.url(), body: request.postData() ?? '' }, value);
}
