import type { Browser } from '@playwright/test';
import { redirect, type Routes, type Seen, type TestServer } from '../support/server.js';
import { runStockFlow, type StockFlowOptions } from '../support/stock-flow.js';

export const USER = 'ada@example.test';
export const PASSWORD = 'correct horse+7';

export const FIELDS = `<label>Email <input name="user"></label><label>Password <input name="pass" type="password"></label>`;
export const FORM = `<form method="post" action="/session">${FIELDS}<button>Sign in</button></form>`;
export const HOME = '<h1>Dashboard</h1><p>Three open invoices</p><a href="/logout">Sign out</a>';
/** For pages without a form tag: `send(user, pass)` signs in. */
export const SEND = `<script>const send = (user, pass) =>
  fetch('/session', { method: 'POST', body: new URLSearchParams({ user, pass }) }).then((r) => (top.location = r.url))</script>`;

export const cover = (html: string) => `<div id="wall" style="position:fixed;inset:0;background:#eee">${html}</div>`;
/** Puts `html` into the element with the id "slot". */
export const render = (html: string) => `document.getElementById('slot').innerHTML = ${JSON.stringify(html)}`;

/** A site whose login page is `html`. */
export function site(html: string, more: Routes = {}): Routes {
  return {
    '/': `<!doctype html>${html}`,
    'POST /session': ({ body }: Seen) => {
      const fields = new URLSearchParams(body);
      const isRight = fields.get('pass') === PASSWORD && (fields.get('user') ?? USER) === USER;
      return isRight ? redirect('/home') : `<p role="alert">Wrong password</p>${FORM}`;
    },
    '/home': HOME,
    ...more,
  };
}

export function signIn(browser: Browser, url: string, env: NodeJS.ProcessEnv = {}, options?: StockFlowOptions) {
  const settings = { LOGIN_URL: url, LOGIN_USERNAME: USER, LOGIN_PASSWORD: PASSWORD, WATCH_TIMEOUT: '150s' };
  return runStockFlow(browser, { ...settings, ...env }, options);
}

/** The fields of each POST, with its path. */
export function posts({ requests }: Pick<TestServer, 'requests'>) {
  return requests
    .filter(({ method }) => method === 'POST')
    .map(({ path, body }) => ({ path, ...Object.fromEntries(new URLSearchParams(body)) }));
}

export const ONE_LOGIN = [{ path: '/session', user: USER, pass: PASSWORD }];
