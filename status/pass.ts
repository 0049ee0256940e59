import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { DAY, SECOND } from '../common/duration.js';

/** A token, shown once in the query or as a Bearer, and from then on by its cookie. */
export class Pass {
  readonly #cookie: string;

  constructor(
    readonly token: string,
    readonly lifeMs = 30 * DAY,
  ) {
    // Cookies ignore ports: so each token has its own name, and a neighbour on the host never sees the token itself.
    const derive = (purpose: string) => createHmac('sha256', token).update(purpose).digest('hex');
    this.#cookie = `loginwatch-${derive('name').slice(0, 8)}=${derive('value')}`;
  }

  shownBy({ headers }: IncomingMessage, url: URL): boolean {
    const bearer = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
    const query = url.searchParams.get('token') ?? '';
    // A pasted token's "+" arrives as a space.
    return [bearer, query, query.replaceAll(' ', '+')].some((shown) => same(shown, this.token));
  }

  heldBy({ headers }: IncomingMessage): boolean {
    return (headers.cookie ?? '').split(';').some((cookie) => same(cookie.trim(), this.#cookie));
  }

  /** It names no Path, so the browser takes the folder of the address it sees, a proxy's prefix included. */
  cookie(secure: boolean): string {
    const maxAge = Math.ceil(this.lifeMs / SECOND);
    return `${this.#cookie}; Max-Age=${maxAge}; HttpOnly; SameSite=Lax${secure ? '; Secure' : ''}`;
  }
}

function same(one: string, other: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(one), digest(other));
}
