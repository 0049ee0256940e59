import { parseRetryAfter } from '../../common/http.js';
import type { Outcome } from '../../common/verdict.js';
import { describe, wasCalledOff, type Exchange } from './exchange.js';
import { quote } from './meaning.js';
import { BLOCKED } from './words/refusal.js';

const NETWORK_FAULTS: [pattern: RegExp, reason: Outcome['reason'], says: string][] = [
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION|DNS/, 'dns', 'The name did not resolve'],
  [/CERT|SSL|TLS/, 'tls', 'No secure connection'],
  [/TIMED_OUT/, 'timeout', 'No answer in time'],
  [/TOO_MANY_REDIRECTS/, 'redirect-loop', 'Endless redirects'],
  [/./, 'no-connection', 'No connection'],
];

/** What a request says for certain, whatever the page looks like. `lines` is the text that came with it. */
export function requestFailure(exchange: Exchange | undefined, lines: string[]): Outcome | undefined {
  if (!exchange) return undefined;
  const { status = 0, headers, failure } = exchange;
  const message = statusLine(exchange);
  const retryAfterMs = parseRetryAfter(headers['retry-after']);

  if (headers['cf-mitigated'] === 'challenge') {
    return { verdict: 'challenged', reason: 'human-check', message: `${describe(exchange)} met a human check` };
  }
  if (status === 429) return { verdict: 'down', reason: 'rate-limited', message, retryAfterMs };
  if (status >= 500) return { verdict: 'down', reason: `http-${status}`, message, retryAfterMs };
  const block = status === 403 ? lines.find((line) => BLOCKED.test(line)) : undefined;
  if (block ?? (status === 403 && headers['cf-error-type'])) {
    const said = block ? `: ${quote(block)}` : '';
    return { verdict: 'challenged', reason: 'blocked', message: `Blocked, ${message}${said}`, retryAfterMs };
  }
  // The browser also reports a failure for an error status with no body; the status says more.
  if (!failure || status >= 400 || wasCalledOff(exchange)) return undefined;
  return networkFailure(failure, exchange.url);
}

export function networkFailure(error: string, url: string): Outcome {
  const [, reason = 'no-connection', says = ''] = NETWORK_FAULTS.find(([pattern]) => pattern.test(error)) ?? [];
  return { verdict: 'down', reason, message: `${says}: ${error.replace('net::', '')} at ${new URL(url).host}` };
}

export function statusLine(exchange: Exchange): string {
  return `${exchange.status ?? 'No answer'} from ${describe(exchange)}`;
}
