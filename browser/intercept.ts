import type { CDPSession } from '@playwright/test';
import type { OutgoingRequest } from './network-log.js';

export interface Interception {
  /** The requests to pause: by address, where `*` stands for anything, or by type. */
  patterns: { urlPattern?: string; resourceType?: 'Document' | 'XHR' | 'Fetch' }[];
  /** Gives 'block', or headers to add or replace. With nothing, the request goes on as it is. */
  onRequest?: (request: OutgoingRequest, frameId: string) => RequestDecision | Promise<RequestDecision>;
  /** Answers a server's HTTP challenge. With nothing, it is cancelled, so that Chrome shows no sign-in box. */
  onChallenge?: (origin: string) => { username: string; password: string } | undefined;
}

type RequestDecision = 'block' | Record<string, string> | undefined;

/**
 * Intercepts through Chrome itself, for a page or a whole browser. Playwright's routes are not asked about a redirect,
 * and carry added headers along it.
 */
export async function intercept(
  session: CDPSession,
  { patterns, onRequest, onChallenge }: Interception,
): Promise<void> {
  // The page may have dropped the request meanwhile.
  const ignore = () => undefined;

  session.on('Fetch.requestPaused', ({ requestId, frameId, request: { url, method, headers, postData = '' } }) => {
    const go = async () => {
      const decision = await onRequest?.({ url, method, headers, body: postData }, frameId);
      if (decision === 'block') await session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
      else await session.send('Fetch.continueRequest', { requestId, headers: decision && merge(headers, decision) });
    };
    go().catch(ignore);
  });

  session.on('Fetch.authRequired', ({ requestId, authChallenge: { source, origin } }) => {
    const credentials = source === 'Proxy' ? undefined : onChallenge?.(origin);
    const response = source === 'Proxy' ? 'Default' : credentials ? 'ProvideCredentials' : 'CancelAuth';
    session
      .send('Fetch.continueWithAuth', { requestId, authChallengeResponse: { response, ...credentials } })
      .catch(ignore);
  });

  await session.send('Fetch.enable', { patterns, handleAuthRequests: !!onChallenge });
}

/** Stops a page loading when one response grows past the limit, and tells of it if that was a document. */
export async function limitResponses(session: CDPSession, mostBytes: number, onDocument: () => void): Promise<void> {
  const responses = new Map<string, { bytes: number; isDocument: boolean }>();
  session.on('Network.responseReceived', ({ requestId, type }) => {
    if (type !== 'Media') responses.set(requestId, { bytes: 0, isDocument: type === 'Document' });
  });
  session.on('Network.dataReceived', ({ requestId, dataLength }) => {
    const response = responses.get(requestId);
    if (!response || (response.bytes += dataLength) <= mostBytes) return;
    responses.delete(requestId);
    session.send('Page.stopLoading').catch(() => undefined);
    if (response.isDocument) onDocument();
  });
  session.on('Network.loadingFinished', ({ requestId }) => responses.delete(requestId));
  session.on('Network.loadingFailed', ({ requestId }) => responses.delete(requestId));
  await session.send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 });
}

function merge(headers: Record<string, string>, added: Record<string, string>) {
  const replaced = Object.keys(added).map((name) => name.toLowerCase());
  const kept = Object.entries(headers).filter(([name]) => !replaced.includes(name.toLowerCase()));
  return [...kept, ...Object.entries(added)].map(([name, value]) => ({ name, value }));
}
