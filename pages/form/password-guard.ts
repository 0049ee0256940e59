import type { Page, Request } from '@playwright/test';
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
    const carries = spellings(password).some((each) => postData.includes(each) || new URL(url).search.includes(each));
    if (carries) onBlock(url);
    const reply = carries
      ? session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' })
      : session.send('Fetch.continueRequest', { requestId });
    reply.catch(() => undefined);
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: 'http://*' }] });
}

/** Whether a request has this value as a whole field of its form or JSON body. */
export function carries(request: Request, value: string): boolean {
  const body = `${request.postData() ?? ''}&`;
  return spellings(value).some((each) => body.includes(`=${each}&`) || body.includes(`"${each}"`));
}

function spellings(value: string): string[] {
  return [
    value,
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString().slice(2),
    JSON.stringify(value).slice(1, -1),
  ];
}
