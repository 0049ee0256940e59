import { redirect, type Route, type Routes, type Seen } from '../support/server.js';
import { runStockFlow } from '../support/stock-flow.js';
import { test as base } from '../support/test.js';

export const PASSWORD = 'correct horse+9';
export const SESSION = { 'set-cookie': 'sid=7f3a9c1e5b2d; Path=/; HttpOnly' };
export const SIGN_OUT = '<nav><a href="/">Home</a> <a href="/bye">Sign out</a></nav>';
export const DASHBOARD = `${SIGN_OUT}<h1>Orders</h1><p>Two parcels are on their way.</p>`;

export const form = (message = '') => `<h1>Sign in</h1>${message}
  <form method="post" action="/session">
    <label>Email <input name="email" type="email"></label>
    <label>Password <input name="password" type="password"></label>
    <button>Sign in</button>
  </form>`;

/** A single-page app: `then` runs with the `response` to its login call, and may `show(html)`. */
export const app = (then: string, body = 'Object.fromEntries(new FormData(event.target))') => `<main>${form()}</main>
  <script>
    const show = (html) => (document.querySelector('main').innerHTML = html);
    const say = (text) => document.forms[0].insertAdjacentHTML('afterbegin', '<p role="alert">' + text + '</p>');
    document.forms[0].onsubmit = async (event) => {
      event.preventDefault();
      const response = await fetch('/api/login', { method: 'POST', body: JSON.stringify(${body}) });
      ${then}
    };
  </script>`;

export const hasSession = ({ headers }: Seen) => !!headers.cookie?.includes('sid=');

/** The login sets a session and leads to /home, which only that session may see. */
export const landingOn = (home: Route): Routes => ({
  'POST /session': redirect('/home', SESSION),
  '/home': (request, response) => {
    if (!hasSession(request)) return redirect('/login');
    return typeof home === 'function' ? home(request, response) : home;
  },
});

export const test = base.extend<{
  /** Runs the stock flow on a site with these routes, and a plain form at /login unless they have their own. */
  attempt: (
    routes: Routes,
    env?: NodeJS.ProcessEnv,
  ) => Promise<Awaited<ReturnType<typeof runStockFlow>> & { requests: Seen[] }>;
}>({
  attempt: async ({ browser, serve }, use) => {
    await use(async (routes, env) => {
      const { url, requests } = await serve({ '/login': form(), ...routes });
      const account = { LOGIN_URL: `${url}/login`, LOGIN_USERNAME: 'ada@example.test', LOGIN_PASSWORD: PASSWORD };
      return { ...(await runStockFlow(browser, { ...account, ...env })), requests };
    });
  },
});
