import { faultReply, FAULTS, type Fault } from './faults.js';
import { asset, json, listen, type Reply, type Request } from './http.js';
import { createShop, PASSWORD, USERNAME } from './shop.js';
import { createGate } from './turnstile/gate.js';
import { SITEKEY } from './turnstile/keys.js';
import { startTurnstile } from './turnstile/server.js';
import { widgetMarkup } from './views.js';

/** Each human check: the sitekey of the form's widget, or of a full-page challenge and the routes behind it. */
export const HUMAN_CHECKS = {
  none: {},
  checkbox: { widget: SITEKEY.checkbox },
  'non-interactive': { widget: SITEKEY['non-interactive'] },
  invisible: { widget: SITEKEY.invisible },
  stubborn: { widget: SITEKEY.stubborn },
  failing: { widget: SITEKEY.failing },
  'full-page': { gate: { sitekey: SITEKEY.checkbox, routes: /./ } },
  'full-page-stubborn': { gate: { sitekey: SITEKEY.stubborn, routes: /./ } },
  'full-page-after-submit': { gate: { sitekey: SITEKEY.checkbox, routes: / \/(account|cdn-cgi)/ } },
} satisfies Record<string, Protection>;

interface Protection {
  widget?: string;
  gate?: { sitekey: string; routes: RegExp };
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
  const { widget, gate }: Protection = HUMAN_CHECKS[humanCheck];
  const turnstile = await startTurnstile();
  const challenge = gate && createGate(turnstile, gate.sitekey);
  const accepts = async (token?: string) => (await turnstile.verify(token)).success;
  const shop = createShop(widget ? { markup: widgetMarkup(turnstile.scriptUrl, widget), accepts } : undefined);
  let logins = 0;

  function control(route: string): Reply {
    if (route !== 'GET /demo') {
      const wanted = FAULTS.find((name) => route === `PUT /demo/fault/${name}`);
      if (!wanted) return json({ error: `Use PUT /demo/fault/NAME, with one of: ${FAULTS.join(', ')}` }, 400);
      fault = wanted;
    }
    return json({ username: USERNAME, password: PASSWORD, fault, humanCheck, logins, clicks: turnstile.clicks });
  }

  async function answer(request: Request): Promise<Reply> {
    const { route, fields } = request;
    if (route.includes(' /demo')) return control(route);
    if (route === 'GET /assets/site.css') return asset('site.css');
    if (route === 'GET /assets/challenge-page.js') return asset('challenge-page.js');
    if (fields.password) logins += 1;
    const stopped = gate?.routes.test(route) ? await challenge?.(request) : undefined;
    return stopped ?? faultReply(fault, route) ?? shop(request);
  }

  const server = await listen(port, answer).catch(async (error: unknown) => {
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
