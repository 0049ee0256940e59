import { Hono } from 'hono';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../common/duration.js';
import { asset, listen, readFields, type Fields } from '../http.js';
import { DUMMY_TOKEN, lookUpSitekey, SECRET, TEST_SITEKEYS } from './keys.js';
import { Tokens, type Verification } from './tokens.js';

const PLATFORM = '/cdn-cgi/challenge-platform';

interface TurnstileOptions {
  tokenLifetimeMs?: number;
  /** How long the widget shows "Verifying" before each answer. */
  thinkMs?: number;
}
export type Turnstile = Awaited<ReturnType<typeof startTurnstile>>;

/** A stand-in for challenges.cloudflare.com, made from Cloudflare's documentation. It does not look for bots. */
export async function startTurnstile({ tokenLifetimeMs = 5 * MINUTE, thinkMs = 150 }: TurnstileOptions = {}) {
  const tokens = new Tokens(tokenLifetimeMs);
  let clicks = 0;

  async function challenge({ sitekey = '', clicks: made, load, hostname, action, cdata }: Fields) {
    if (Number(made) > 0) clicks += 1;
    await sleep(thinkMs);
    const key = lookUpSitekey(sitekey);
    if (key.error && !(key.recovers && Number(load) > 1)) return { error: key.error };
    if (Number(made) < key.clicks) return {};
    const token = TEST_SITEKEYS.has(sitekey) ? DUMMY_TOKEN : tokens.issue({ hostname, action, cdata });
    return { token, lifetimeMs: tokenLifetimeMs, clearance: key.preClearance && tokens.issue({ hostname }) };
  }

  const app = new Hono();
  app
    .get('/turnstile/v0/api.js', asset('turnstile-api.js'))
    .post('/turnstile/v0/siteverify', async (c) => {
      const { secret, response } = await readFields(c);
      return c.json(tokens.verify(secret, response));
    })
    .get(`${PLATFORM}/widget.js`, asset('turnstile-widget.js'))
    .get(`${PLATFORM}/widget.css`, asset('turnstile-widget.css'))
    .post(`${PLATFORM}/challenge`, async (c) => c.json(await challenge(await readFields(c))))
    .get(`${PLATFORM}/turnstile/:widget/:sitekey`, (c) => c.html(widgetPage(c.req.param('sitekey'))));
  const server = await listen(0, app);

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

function widgetPage(sitekey: string): string {
  return `<!doctype html>
<html lang="en">
<title>Human check</title>
<body style="margin: 0" data-visible="${String(lookUpSitekey(sitekey).visible)}">
<script type="module" src="${PLATFORM}/widget.js"></script>`;
}
