import type { Page } from '@playwright/test';
import type { Exchange } from './answer/exchange.js';

export function asksForBasicAuth(exchange: Exchange | undefined): exchange is Exchange & { status: 401 } {
  return exchange?.status === 401 && /(^|[,\n])\s*(basic|digest)\b/i.test(exchange.headers['www-authenticate'] ?? '');
}

/**
 * Answers the next challenge from `origin`, and no other. Playwright's own `httpCredentials` answers every
 * challenge, so one wrong password would be tried again for the favicon.
 */
export async function answerOneChallenge(
  page: Page,
  origin: string,
  credentials: { username: string; password: string },
): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const ignore = () => undefined;
  let answered = false;
  session.on(
    'Fetch.requestPaused',
    ({ requestId }) => void session.send('Fetch.continueRequest', { requestId }).catch(ignore),
  );
  session.on('Fetch.authRequired', ({ requestId, authChallenge }) => {
    const answer = !answered && authChallenge.source !== 'Proxy' && authChallenge.origin === origin;
    answered ||= answer;
    const authChallengeResponse = answer
      ? { response: 'ProvideCredentials' as const, ...credentials }
      : { response: 'CancelAuth' as const };
    session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignore);
  });
  await session.send('Fetch.enable', { handleAuthRequests: true, patterns: [{ resourceType: 'Document' }] });
}
