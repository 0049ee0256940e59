import type { Context } from 'hono';
import { noticePage, proxyPage } from './views.js';

interface Failure {
  /** Default: every path. */
  path?: string;
  reply(c: Context): Response;
}

/** What each fault answers in place of the site. */
const FAILURES = {
  none: undefined,
  'bad-gateway': { reply: (c) => c.html(proxyPage('502 Bad Gateway'), 502) },
  maintenance: { reply: (c) => c.html(noticePage("We'll be back shortly", 'The shop is down for maintenance.'), 503) },
  'rate-limited': { reply: (c) => c.html(proxyPage('429 Too Many Requests'), 429, { 'retry-after': '30' }) },
  'login-500': {
    path: '/session',
    reply: (c) => c.html(noticePage('Internal Server Error', 'Something went wrong on our side.'), 500),
  },
  'account-500': {
    path: '/account',
    reply: (c) => c.html(noticePage('Internal Server Error', 'Your account could not be loaded.'), 500),
  },
} satisfies Record<string, Failure | undefined>;

export type Fault = keyof typeof FAILURES;
export const FAULTS = Object.keys(FAILURES) as Fault[];

/** Nothing for a request that the fault leaves alone. */
export function faultReply(fault: Fault, c: Context): Response | undefined {
  const failure: Failure | undefined = FAILURES[fault];
  return failure && (failure.path ?? c.req.path) === c.req.path ? failure.reply(c) : undefined;
}
