import { randomUUID } from 'node:crypto';
import { redirect, setCookie, type Reply, type Request } from './http.js';
import { accountPage, loginPage, noticePage } from './views.js';

export const USERNAME = 'reader@example.com';
export const PASSWORD = 'tide-lantern-42-quill';

export interface Widget {
  markup: string;
  accepts(token: string | undefined): Promise<boolean>;
}

interface Session {
  id: string;
  csrf: string;
  signedIn: boolean;
}

/** The site as it is when nothing is wrong: one account, sessions, a CSRF token and sign-out. */
export function createShop(widget?: Widget) {
  const sessions = new Map<string | undefined, Session>();

  function startSession(signedIn: boolean): Session {
    const session = { id: randomUUID(), csrf: randomUUID(), signedIn };
    sessions.set(session.id, session);
    return session;
  }

  function form({ id, csrf }: Session, status: number, problem?: string): Reply {
    const body = loginPage({ csrf, widget: widget?.markup ?? '', problem });
    return { status, headers: setCookie('session', id), body };
  }

  async function signIn(session: Session | undefined, fields: Request['fields']): Promise<Reply> {
    if (!session || fields.csrf !== session.csrf) return form(startSession(false), 403, 'This form has expired.');
    if (widget && !(await widget.accepts(fields['cf-turnstile-response']))) {
      return form(session, 403, 'Human verification failed. Please try again.');
    }
    if (fields.email !== USERNAME || fields.password !== PASSWORD) {
      return form(session, 401, 'Incorrect email or password.');
    }
    sessions.delete(session.id);
    return redirect('/account', setCookie('session', startSession(true).id));
  }

  return async ({ route, cookies, fields }: Request): Promise<Reply> => {
    const session = sessions.get(cookies.session);
    switch (route) {
      case 'GET /':
        return redirect('/account');
      case 'GET /login':
        return session?.signedIn ? redirect('/account') : form(session ?? startSession(false), 200);
      case 'POST /session':
        return signIn(session, fields);
      case 'GET /account':
        return session?.signedIn ? { body: accountPage(USERNAME, session.csrf) } : redirect('/login');
      case 'POST /sign-out':
        if (session && fields.csrf === session.csrf) sessions.delete(session.id);
        return redirect('/login');
      default:
        return { status: 404, body: noticePage('Not found', 'There is no such page.') };
    }
  };
}
