import type { Page } from '@playwright/test';

export const MOST_RESPONSE_MB = 40;

/** Stops the page loading when one response grows past the limit, and tells of it if that was a document. */
export async function guardAgainstFloods(page: Page, onFloodedDocument: () => void): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const responses = new Map<string, { bytes: number; document: boolean }>();
  session.on('Network.responseReceived', ({ requestId, type }) => {
    if (type !== 'Media') responses.set(requestId, { bytes: 0, document: type === 'Document' });
  });
  session.on('Network.dataReceived', ({ requestId, dataLength }) => {
    const response = responses.get(requestId);
    if (!response || (response.bytes += dataLength) <= MOST_RESPONSE_MB * 1e6) return;
    responses.delete(requestId);
    session.send('Page.stopLoading').catch(() => undefined);
    if (response.document) onFloodedDocument();
  });
  session.on('Network.loadingFinished', ({ requestId }) => responses.delete(requestId));
  session.on('Network.loadingFailed', ({ requestId }) => responses.delete(requestId));
  await session.send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 });
}
