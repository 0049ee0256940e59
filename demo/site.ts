import { Hono, type Context } from 'hono';
import { faultReply, FAULTS, type Fault } from './faults.js';
import { asset, listen, readFields } from './http.js';
import { createShop, PASSWORD, USERNAME } from './shop.js';
import { createChallenge, type ChallengeRule } from './turnstile/edge.js';
import { SITEKEY } from './turnstile/keys.js';
import { startTurnstile } from './turnstile/server.js';
import { widgetMarkup } from './views.js';

/** Each human check: the sitekey of the form's widget, or of a full-page challenge and the path behind it. */
export const HUMAN_CHECKS = {
  none: {},
  checkbox: { widget: SITEKEY.checkbox },
  'non-interactive': { widget: SITEKEY['non-interactive'] },
  invisible: { widget: SITEKEY.invisible },
  stubborn: { widget: SITEKEY.stubborn },
  failing: { widget: SITEKEY.failing },
  'full-page': { challenge: { sitekey: SITEKEY.checkbox, path: '*' } },
  'full-page-stubborn': { challenge: { sitekey: SITEKEY.stubborn, path: '*' } },
  'full-page-after-submit': { challenge: { sitekey: SITEKEY.checkbox, path: '/account' } },
} satisfies Record<string, Protection>;

interface Protection {
  widget?: string;
  challenge?: ChallengeRule;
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
  const { widget, challenge }: Protection = HUMAN_CHECKS[humanCheck];
  const turnstile = await startTurnstile();
  let logins = 0;
  const describe = (c: Context) =>
    c.json({ username: USERNAME, password: PASSWORD, fault, humanCheck, logins, clicks: turnstile.clicks });

  const app = new Hono()
    .get('/demo', describe)
    .all('/demo/*', (c) => {
      const wanted = FAULTS.find((name) => c.req.method === 'PUT' && c.req.path === `/demo/fault/${name}`);
      if (!wanted) return c.json({ error: `Use PUT /demo/fault/NAME, with one of: ${FAULTS.join(', ')}` }, 400);
      fault = wanted;
      return describe(c);
    })
    .get('/assets/site.css', asset('site.css'))
    .get('/assets/challenge-page.js', asset('challenge-page.js'))
    .use(async (c, next) => {
      if ((await readFields(c)).password) logins += 1;
      await next();
    });
  if (challenge) app.route('/', createChallenge(turnstile, challenge));
  app.use(async (c, next) => faultReply(fault, c) ?? next());
  const accepts = async (token?: string) => (await turnstile.verify(token)).success;
  app.route('/', createShop(widget ? { markup: widgetMarkup(turnstile.scriptUrl, widget), accepts } : {}));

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
    /** Passwords received so far. */
    get logins() {
      return logins;
    },
    /** Real clicks on the human check's box so far. */
    get clicks() {
      return turnstile.clicks;
    },
    close: async () => {
      await Promise.all([server.close(), turnstile.close()]);
    },
  };
}
