import { randomUUID } from 'node:crypto';
import { MINUTE, SECOND } from '../../common/duration.js';
import { setCookie, type Reply, type Request } from '../http.js';
import { challengePage } from '../views.js';
import type { Turnstile } from './server.js';

const CLEARANCE_MS = 30 * MINUTE;

/** The full-page challenge that stands in front of a site. Gives no reply for a request that may go through. */
export function createGate(turnstile: Turnstile, sitekey: string) {
  const clearances = new Map<string | undefined, { until: number; device: string | undefined }>();

  return async ({ route, headers, cookies, fields }: Request): Promise<Reply | undefined> => {
    const device = headers['user-agent'];
    if (route === 'POST /cdn-cgi/challenge-platform/clearance') {
      if (!(await turnstile.verify(fields.token)).success) return { status: 403 };
      const clearance = randomUUID();
      clearances.set(clearance, { until: Date.now() + CLEARANCE_MS, device });
      return { status: 204, headers: setCookie('cf_clearance', clearance, CLEARANCE_MS / SECOND) };
    }
    const held = clearances.get(cookies.cf_clearance);
    if (held && held.until > Date.now() && held.device === device) return undefined;
    return { status: 403, headers: { 'cf-mitigated': 'challenge' }, body: challengePage(turnstile.scriptUrl, sitekey) };
  };
}
