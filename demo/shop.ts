import { Hono, type Context } from 'hono';
import { getCookie } from 'hono/cookie';
import { randomUUID } from 'node:crypto';
import { giveCookie, readFields } from './http.js';
import { accountPage, loginPage, noticePage } from './views.js';

export const USERNAME = 'reader@example.com';
export const PASSWORD = 'tide-lantern-42-quill';

/** What a human check adds to the login form. */
interface FormCheck {
  markup?: string;
  accepts?: (token: string | undefined) => Promise<boolean>;
}

interface Session {
  id: string;
  csrf: string;
  signedIn: boolean;
}

/** The site as it is when nothing is wrong: one account, sessions, a CSRF token and sign-out. */
export function createShop({ markup = '', accepts }: FormCheck): Hono {
  const sessions = new Map<string | undefined, Session>();
  const sessionOf = (c: Context) => sessions.get(getCookie(c, 'session'));

  function startSession(signedIn: boolean): Session {
    const session = { id: randomUUID(), csrf: randomUUID(), signedIn };
    sessions.set(session.id, session);
    return session;
  }

  function form(c: Context, { id, csrf }: Session, status: 200 | 401 | 403, problem?: string): Response {
    giveCookie(c, 'session', id);
    return c.html(loginPage({ csrf, widget: markup, problem }), status);
  }

  const app = new Hono();
  app
    .get('/', (c) => c.redirect('/account', 303))
    .get('/login', (c) => {
      const session = sessionOf(c) ?? startSession(false);
      return session.signedIn ? c.redirect('/account', 303) : form(c, session, 200);
    })
    .post('/session', async (c) => {
      const [session, fields] = [sessionOf(c), await readFields(c)];
      if (!session || fields.csrf !== session.csrf) return form(c, startSession(false), 403, 'This form has expired.');
      if (accepts && !(await accepts(fields['cf-turnstile-response']))) {
        return form(c, session, 403, 'Human verification failed. Please try again.');
      }
      if (fields.email !== USERNAME || fields.password !== PASSWORD) {
        return form(c, session, 401, 'Incorrect email or password.');
      }
      sessions.delete(session.id);
      giveCookie(c, 'session', startSession(true).id);
      return c.redirect('/account', 303);
    })
    .get('/account', (c) => {
      const session = sessionOf(c);
      return session?.signedIn ? c.html(accountPage(USERNAME, session.csrf)) : c.redirect('/login', 303);
    })
    .post('/sign-out', async (c) => {
      const session = sessionOf(c);
      if (session && (await readFields(c)).csrf === session.csrf) sessions.delete(session.id);
      return c.redirect('/login', 303);
    })
    .all('*', (c) => c.html(noticePage('Not found', 'There is no such page.'), 404));
  return app;
}
