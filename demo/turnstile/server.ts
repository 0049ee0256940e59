import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../common/duration.js';
import { asset, json, listen, type Reply, type Request } from '../http.js';
import { DUMMY_TOKEN, lookUpSitekey, SECRET, TEST_SITEKEYS } from './keys.js';
import { Tokens, type Verification } from './tokens.js';

const PLATFORM = '/cdn-cgi/challenge-platform';

export interface TurnstileOptions {
  tokenLifetimeMs?: number;
  /** How long the widget shows "Verifying" before each answer. */
  thinkMs?: number;
}
export type Turnstile = Awaited<ReturnType<typeof startTurnstile>>;

/** A stand-in for challenges.cloudflare.com, made from Cloudflare's documentation. It does not look for bots. */
export async function startTurnstile({ tokenLifetimeMs = 5 * MINUTE, thinkMs = 150 }: TurnstileOptions = {}) {
  const tokens = new Tokens(tokenLifetimeMs);
  let clicks = 0;

  async function challenge({ sitekey = '', clicks: made, hostname, action, cdata }: Request['fields']) {
    if (Number(made) > 0) clicks += 1;
    await sleep(thinkMs);
    const key = lookUpSitekey(sitekey);
    if (key.error) return { error: key.error };
    if (Number(made) < key.clicks) return {};
    const token = TEST_SITEKEYS.has(sitekey) ? DUMMY_TOKEN : tokens.issue({ hostname, action, cdata });
    return { token, lifetimeMs: tokenLifetimeMs };
  }

  const server = await listen(0, async ({ route, fields }) => {
    if (route === 'GET /turnstile/v0/api.js') return asset('turnstile-api.js');
    if (route === 'POST /turnstile/v0/siteverify') return json(tokens.verify(fields.secret, fields.response));
    if (route === `GET ${PLATFORM}/widget.js`) return asset('turnstile-widget.js');
    if (route === `GET ${PLATFORM}/widget.css`) return asset('turnstile-widget.css');
    if (route === `POST ${PLATFORM}/challenge`) return json(await challenge(fields));
    if (route.startsWith(`GET ${PLATFORM}/turnstile/`)) return widgetPage(route.split('/').at(-1));
    return { status: 404, body: 'Not found' };
  });

  return {
    // To a browser localhost is another site than 127.0.0.1, so the widget gets its own process, as the real one does.
    scriptUrl: `http://localhost:${server.port}/turnstile/v0/api.js`,
    /** Real clicks on a checkbox so far. */
    get clicks() {
      return clicks;
    },
    /** What a site's server does with a token. */
    async verify(response = '', secret: string = SECRET): Promise<Verification> {
      const body = new URLSearchParams({ secret, response });
      const reply = await fetch(`http://127.0.0.1:${server.port}/turnstile/v0/siteverify`, { method: 'POST', body });
      return (await reply.json()) as Verification;
    },
    close: server.close,
  };
}

function widgetPage(sitekey: string | undefined): Reply {
  return {
    body: `<!doctype html>
<html lang="en">
<title>Human check</title>
<body style="margin: 0" data-visible="${String(lookUpSitekey(sitekey).visible)}">
<script type="module" src="${PLATFORM}/widget.js"></script>`,
  };
}
