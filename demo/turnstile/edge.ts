import { Hono } from 'hono';
import { getCookie } from 'hono/cookie';
import { randomUUID } from 'node:crypto';
import { MINUTE, SECOND } from '../../common/duration.js';
import { giveCookie, readFields } from '../http.js';
import { challengePage } from '../views.js';
import type { Turnstile } from './server.js';

const CLEARANCE_MS = 30 * MINUTE;

export interface ChallengeRule {
  sitekey: string;
  /** A route pattern, such as "*". */
  path: string;
}

/** Cloudflare in front of a site: a request for `path` gets the full-page challenge until it has a clearance cookie. */
export function createChallenge(turnstile: Turnstile, { sitekey, path }: ChallengeRule): Hono {
  const clearances = new Map<string | undefined, { until: number; userAgent: string | undefined }>();

  return new Hono()
    .post('/cdn-cgi/challenge-platform/clearance', async (c) => {
      if (!(await turnstile.verify((await readFields(c)).token)).success) return c.body(null, 403);
      const clearance = randomUUID();
      clearances.set(clearance, { until: Date.now() + CLEARANCE_MS, userAgent: c.req.header('user-agent') });
      giveCookie(c, 'cf_clearance', clearance, CLEARANCE_MS / SECOND);
      return c.body(null, 204);
    })
    .use(path, async (c, next) => {
      const held = clearances.get(getCookie(c, 'cf_clearance'));
      if (held && held.until > Date.now() && held.userAgent === c.req.header('user-agent')) return next();
      return c.html(challengePage(turnstile.scriptUrl, sitekey), 403, { 'cf-mitigated': 'challenge' });
    });
}
