import { PASSWORD, USER } from '../support/flow.js';
import { redirect, type Route, type Routes, type Seen } from '../support/server.js';

export const FIELDS = `<label>Email <input name="user"></label><label>Password <input name="pass" type="password"></label>`;
export const form = (inner = FIELDS, button = '<button>Sign in</button>') =>
  `<form method="post" action="/session">${inner}${button}</form>`;
export const FORM = form();
export const SIGN_OUT = '<nav><a href="/">Home</a> <a href="/bye">Sign out</a></nav>';
export const HOME = `${SIGN_OUT}<h1>Orders</h1><p>Two parcels are on their way.</p>`;
export const SESSION = { 'set-cookie': 'sid=7f3a9c1e5b2d; Path=/; HttpOnly' };
export const ONE_LOGIN = [{ path: '/session', user: USER, pass: PASSWORD }];

export const hasSession = ({ headers }: Seen) => !!headers.cookie?.includes('sid=');
export const refusal = (text: string) => `<p role="alert">${text}</p>${FORM}`;
export const cover = (html: string) => `<div id="wall" style="position:fixed;inset:0;background:#eee">${html}</div>`;
/** Puts `html` into the element with the id "slot". */
export const render = (html: string) => `document.getElementById('slot').innerHTML = ${JSON.stringify(html)}`;
/** For pages without a form tag: `send(user, pass)` signs in. */
export const SEND = `<script>const send = (user, pass) =>
  fetch('/session', { method: 'POST', body: new URLSearchParams({ user, pass }) }).then((r) => (top.location = r.url))</script>`;

/** A site whose login page is `html`, and shows it whatever the session. Only the session opens /home. */
export function siteWith(html = FORM, more: Routes = {}, home: Route = HOME): Routes {
  return {
    '/login': `<!doctype html>${html}`,
    'POST /session': ({ body }: Seen) => {
      const fields = new URLSearchParams(body);
      const isRight = fields.get('pass') === PASSWORD && (fields.get('user') ?? USER) === USER;
      return isRight ? redirect('/home', SESSION) : refusal('Wrong password');
    },
    '/home': (request, response) =>
      !hasSession(request) ? redirect('/login') : typeof home === 'function' ? home(request, response) : home,
    ...more,
  };
}

/** The password leads to `step`, with a cookie that is no session. A POST to /finish makes the session. */
export function viaStep(step: string, more: Routes = {}): Routes {
  return siteWith(FORM, {
    'POST /session': redirect('/step', { 'set-cookie': 'flow=41d77e09b2; Path=/' }),
    '/step': ({ headers }) => (headers.cookie ? step : redirect('/login')),
    'POST /finish': redirect('/home', SESSION),
    ...more,
  });
}

/** A single-page app: `then` runs with the `response` to its login call, and may `show(html)` or `say(text)`. */
export const app = (then: string, body = 'Object.fromEntries(new FormData(event.target))') => `<main>${FORM}</main>
  <script>
    const show = (html) => (document.querySelector('main').innerHTML = html);
    const say = (text) => document.forms[0].insertAdjacentHTML('afterbegin', '<p role="alert">' + text + '</p>');
    document.forms[0].onsubmit = async (event) => {
      event.preventDefault();
      const response = await fetch('/api/login', { method: 'POST', body: JSON.stringify(${body}) });
      ${then}
    };
  </script>`;
