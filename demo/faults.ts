import type { Reply } from './http.js';
import { noticePage, proxyPage } from './views.js';

/** What each fault answers in place of the site, by route. "*" is every route. */
const REPLIES = {
  none: {},
  'bad-gateway': { '*': { status: 502, body: proxyPage('502 Bad Gateway') } },
  maintenance: {
    '*': { status: 503, body: noticePage("We'll be back shortly", 'The shop is down for maintenance.') },
  },
  'rate-limited': {
    '*': { status: 429, headers: { 'retry-after': '30' }, body: proxyPage('429 Too Many Requests') },
  },
  'login-500': {
    'POST /session': { status: 500, body: noticePage('Internal Server Error', 'Something went wrong on our side.') },
  },
  'account-500': {
    'GET /account': { status: 500, body: noticePage('Internal Server Error', 'Your account could not be loaded.') },
  },
} satisfies Record<string, Record<string, Reply>>;

export type Fault = keyof typeof REPLIES;
export const FAULTS = Object.keys(REPLIES) as Fault[];

export function faultReply(fault: Fault, route: string): Reply | undefined {
  const replies: Record<string, Reply> = REPLIES[fault];
  return replies[route] ?? replies['*'];
}
