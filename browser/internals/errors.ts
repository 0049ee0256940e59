import { errors, type Frame, type Request } from '@playwright/test';

// What Playwright tells only by throwing, or only in an error's text.

const PAGE_CHANGED = /detached|not attached|destroyed|closed|crashed|navigat|strict mode|not visible|viewport/i;
const WRONG_ELEMENT = /cannot type|malformed value|did not change its state/i;
const FAILED_WAIT = /\bexpect(\.\w+)?\(|^TimeoutError|Timeout \d+ms exceeded|net::ERR_/;

/** Whether an action failed because of the page: it was blocked, or changed under the action. */
export function isPagesDoing(error: unknown): boolean {
  return error instanceof errors.TimeoutError || PAGE_CHANGED.test(String(error)) || WRONG_ELEMENT.test(String(error));
}

/** Whether a test's error is a failed `expect`, a wait in vain or a failed navigation, and not a bug in the test. */
export function isFailedWait(message: string): boolean {
  return FAILED_WAIT.test(message) && !/^(Type|Reference|Syntax|Range)Error/.test(message);
}

/** The browser's own name for a failed navigation, such as net::ERR_CONNECTION_REFUSED. */
export function networkErrorIn(error: unknown): string | undefined {
  return /net::\w+/.exec(String(error))?.[0];
}

export function becameDownload(error: unknown): boolean {
  return String(error).includes('Download is starting');
}

/** An error's first line, without the name of the call, and with what an `expect` wanted and got. */
export function summaryOf(message: string): string {
  const [headline = '', ...rest] = message.split('\n');
  const details = rest.filter((line) => /^(Locator|Expected|Received)/.test(line));
  return [headline.replace(/^(Usage)?Error: |^locator\.count: /, ''), ...details].join('; ');
}

/** A service worker's request has no frame, and neither has a popup's first. */
export function frameOfRequest(request: Request): Frame | undefined {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}
