import { Hono, type Context } from 'hono';
import { getCookie } from 'hono/cookie';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../common/duration.js';
import { giveCookie, readFields } from '../http.js';
import { challengePage, waitingRoomPage } from '../views.js';
import type { Turnstile } from './server.js';

const CLEARANCE_MS = 30 * MINUTE;
const PLACE_MS = 5 * MINUTE;

export interface ChallengeRule {
  sitekey: string;
  /** A route pattern, such as "*". */
  path: string;
  /** How long the clearance request takes. */
  clearanceMs?: number;
}

export interface WaitingRoomRule {
  waitMs: number;
  refreshMs: number;
}

/** Cloudflare in front of a site: a request for `path` gets the full-page challenge until it has a clearance cookie. */
export function createChallenge(turnstile: Turnstile, { sitekey, path, clearanceMs = 0 }: ChallengeRule): Hono {
  const clearances = new Map<string | undefined, { until: number; userAgent: string | undefined }>();

  const app = new Hono();
  app
    .post('/cdn-cgi/challenge-platform/clearance', async (c) => {
      if (!(await turnstile.verify((await readFields(c)).token)).success) return c.body(null, 403);
      await sleep(clearanceMs);
      const clearance = randomUUID();
      clearances.set(clearance, { until: Date.now() + CLEARANCE_MS, userAgent: c.req.header('user-agent') });
      giveCookie(c, 'cf_clearance', clearance, CLEARANCE_MS / SECOND);
      return c.body(null, 204);
    })
    .use(path, async (c: Context, next) => {
      const held = clearances.get(getCookie(c, 'cf_clearance'));
      if (held && held.until > Date.now() && held.userAgent === c.req.header('user-agent')) return next();
      return c.html(challengePage(turnstile.scriptUrl, sitekey), 403, { 'cf-mitigated': 'challenge' });
    });
  return app;
}

/** Cloudflare's Waiting Room. A cookie holds the visitor's place, which lapses five minutes after their last request. */
export function createWaitingRoom({ waitMs, refreshMs }: WaitingRoomRule) {
  const places = new Map<string | undefined, { id: string; joined: number; seen: number }>();

  const app = new Hono();
  app.use(async (c, next) => {
    const now = Date.now();
    const held = places.get(getCookie(c, '__cfwaitingroom'));
    const { id, joined } = held && now - held.seen < PLACE_MS ? held : { id: randomUUID(), joined: now };
    places.set(id, { id, joined, seen: now });
    giveCookie(c, '__cfwaitingroom', id, PLACE_MS / SECOND);
    const left = joined + waitMs - now;
    if (left <= 0) return next();
    return c.html(waitingRoomPage(Math.ceil(left / MINUTE)), 200, { refresh: String(refreshMs / SECOND) });
  });
  return { app, places };
}
