import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { isLoopback } from '../common/url.js';
import type { GeneralSettings } from '../common/settings/schema.js';
import { Pass } from './pass.js';
import { Refusal } from './reply.js';

/** Decides who gets in: by Host, by Origin and by token. */
export class Gate {
  /** STATUS_PUBLIC_URL without its last slash. */
  readonly publicBase: string | undefined;
  readonly #public: URL | undefined;
  readonly #prefix: string;
  readonly #names: (string | undefined)[];
  readonly #pass: Pass | undefined;

  constructor({ STATUS_HOST, STATUS_PUBLIC_URL }: GeneralSettings, token: string | undefined) {
    this.#public = STATUS_PUBLIC_URL === undefined ? undefined : new URL(STATUS_PUBLIC_URL);
    this.#prefix = this.#public?.pathname.replace(/\/+$/, '') ?? '';
    this.publicBase = this.#public && this.#public.origin + this.#prefix;
    this.#pass = token === undefined ? undefined : new Pass(token);
    const machine = token === undefined ? [] : [hostname(), `${hostname()}.local`];
    this.#names = [STATUS_HOST, this.#public?.hostname, ...machine].map((name) => name?.toLowerCase());
  }

  /** The address asked for, once Host and Origin are known to be this server's own. */
  address(request: IncomingMessage): URL {
    const { host = '', origin } = request.headers;
    const address = `http://${host}${request.url ?? ''}`;
    if (!/^[\w.:[\]-]+$/.test(host) || !request.url?.startsWith('/') || !URL.canParse(address)) {
      throw new Refusal(400, 'This is not a valid address.');
    }
    const url = new URL(address);
    // Another site can point a name of its own at this port, but not an IP address.
    const name = url.hostname.replace(/^\[|\]$/g, '');
    if (!isIP(name) && !isLoopback(name) && !this.#names.includes(name)) {
      throw new Refusal(403, 'The status page does not answer to this host name. Put it in STATUS_PUBLIC_URL.');
    }
    if (origin !== undefined && ![url.origin, `https://${url.host}`, this.#public?.origin].includes(origin)) {
      throw new Refusal(403, 'Another site may not use the status page. Behind a proxy, set STATUS_PUBLIC_URL.');
    }
    return url;
  }

  /** The path without the public prefix, which a proxy may or may not have taken off already. */
  path({ pathname }: URL): string {
    return `${pathname}/`.startsWith(`${this.#prefix}/`) ? pathname.slice(this.#prefix.length) : pathname;
  }

  /** Undefined for a stranger. `guest` is a second pass that is good for this request only. */
  admit(request: IncomingMessage, url: URL, guest?: Pass): { cookie?: string } | undefined {
    if (!this.#pass) return {};
    const passes = guest ? [this.#pass, guest] : [this.#pass];
    const shown = passes.find((pass) => pass.shownBy(request, url));
    if (shown) return { cookie: shown.cookie(this.#isSecure(request, url)) };
    return passes.some((pass) => pass.heldBy(request)) ? {} : undefined;
  }

  #isSecure({ headers }: IncomingMessage, url: URL): boolean {
    return headers['x-forwarded-proto'] === 'https' || this.#public?.origin === `https://${url.host}`;
  }
}
