import { Hono, type Context } from 'hono';
import { MINUTE, SECOND } from '../common/duration.js';
import { faultReply, FAULTS, type Fault } from './faults.js';
import { asset, listen, readFields } from './http.js';
import { createShop, PASSWORD, USERNAME } from './shop.js';
import { createChallenge, createWaitingRoom, type ChallengeRule, type WaitingRoomRule } from './turnstile/edge.js';
import { SITEKEY } from './turnstile/keys.js';
import { startTurnstile } from './turnstile/server.js';
import { replayMarkup, widgetMarkup } from './views.js';

export const HUMAN_CHECKS = {
  none: {},
  checkbox: { widget: SITEKEY.checkbox },
  'non-interactive': { widget: SITEKEY['non-interactive'] },
  invisible: { widget: SITEKEY.invisible },
  stubborn: { widget: SITEKEY.stubborn },
  failing: { widget: SITEKEY.failing },
  'fails-once': { widget: SITEKEY['fails-once'] },
  'pre-clearance': {
    widget: SITEKEY['pre-clearance'],
    challenge: { sitekey: SITEKEY.checkbox, path: '/session', clearanceMs: 2 * SECOND },
  },
  'challenged-fetch': { replay: SITEKEY['pre-clearance'], challenge: { sitekey: SITEKEY.checkbox, path: '/session' } },
  'full-page': { challenge: { sitekey: SITEKEY.checkbox, path: '*' } },
  'full-page-stubborn': { challenge: { sitekey: SITEKEY.stubborn, path: '*' } },
  'full-page-after-submit': { challenge: { sitekey: SITEKEY.checkbox, path: '/account' } },
  'waiting-room': { waitingRoom: { waitMs: 3 * SECOND, refreshMs: 2 * SECOND } },
  'waiting-room-long': { waitingRoom: { waitMs: 10 * MINUTE, refreshMs: 20 * SECOND } },
} satisfies Record<string, Protection>;

interface Protection {
  /** The sitekey of a widget in the form, whose token the shop verifies. */
  widget?: string;
  /** The sitekey of a widget that appears only when the form's own request is challenged. */
  replay?: string;
  challenge?: ChallengeRule;
  waitingRoom?: WaitingRoomRule;
}

export interface DemoOptions {
  fault?: Fault;
  humanCheck?: keyof typeof HUMAN_CHECKS;
  /** Default: any free port. */
  port?: number;
}
export type DemoSite = Awaited<ReturnType<typeof startDemoSite>>;

/** A login site on loopback. Over HTTP, `GET /demo` describes it and `PUT /demo/fault/NAME` switches its fault. */
export async function startDemoSite({ fault = 'none', humanCheck = 'checkbox', port = 0 }: DemoOptions = {}) {
  const { widget, replay, challenge, waitingRoom }: Protection = HUMAN_CHECKS[humanCheck];
  const turnstile = await startTurnstile();
  const room = waitingRoom && createWaitingRoom(waitingRoom);
  let logins = 0;
  const describe = (c: Context) =>
    c.json({ username: USERNAME, password: PASSWORD, fault, humanCheck, logins, clicks: turnstile.clicks });

  const app = new Hono();
  app
    .get('/demo', describe)
    .all('/demo/*', (c) => {
      const wanted = FAULTS.find((name) => c.req.method === 'PUT' && c.req.path === `/demo/fault/${name}`);
      if (!wanted) return c.json({ error: `Use PUT /demo/fault/NAME, with one of: ${FAULTS.join(', ')}` }, 400);
      fault = wanted;
      return describe(c);
    })
    .get('/assets/site.css', asset('site.css'))
    .get('/assets/challenge-page.js', asset('challenge-page.js'))
    .get('/assets/replay-login.js', asset('replay-login.js'))
    .use(async (c, next) => {
      if ((await readFields(c)).password) logins += 1;
      await next();
    });
  if (room) app.route('/', room.app);
  if (challenge) app.route('/', createChallenge(turnstile, challenge));
  app.use(async (c, next) => faultReply(fault, c) ?? next());
  const accepts = async (token?: string) => (await turnstile.verify(token)).success;
  const markup = widget
    ? widgetMarkup(turnstile.scriptUrl, widget)
    : replay && replayMarkup(turnstile.scriptUrl, replay);
  app.route('/', createShop({ markup, accepts: widget ? accepts : undefined }));

  const server = await listen(port, app).catch(async (error: unknown) => {
    await turnstile.close();
    throw error;
  });

  return {
    url: `http://127.0.0.1:${server.port}/login`,
    username: USERNAME,
    password: PASSWORD,
    setFault: (next: Fault) => {
      fault = next;
    },
    /** Passwords received so far, also in requests that were challenged. */
    get logins() {
      return logins;
    },
    /** Real clicks on the human check's box so far. */
    get clicks() {
      return turnstile.clicks;
    },
    /** Places given out by the Waiting Room so far. */
    get places() {
      return room?.places.size ?? 0;
    },
    close: async () => {
      await Promise.all([server.close(), turnstile.close()]);
    },
  };
}
