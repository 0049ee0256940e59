/** One request and what became of it. */
export interface Exchange {
  kind: 'page' | 'frame' | 'api';
  method: string;
  url: string;
  /** It carries the password, a one-time code or another secret of the flow. */
  withCredentials: boolean;
  status?: number;
  headers: Record<string, string>;
  /** The browser's error, such as net::ERR_CONNECTION_REFUSED. */
  failure?: string;
  /** The body of an API reply. */
  reply?: string;
  /** Where it was redirected. */
  next?: Exchange;
}

export interface LoginRequest extends Exchange {
  /** False when the password was not seen in it, as when the page hashes it first. */
  certain: boolean;
}

/** Among the requests since submitting, the one that signs in, followed to the end of its redirects. */
export function loginRequest(exchanges: Exchange[], pageUrl: string): LoginRequest | undefined {
  const posts = exchanges.filter(({ method }) => method !== 'GET' && method !== 'OPTIONS');
  const certain = exchanges.findLast((each) => each.withCredentials) ?? posts.find(({ kind }) => kind === 'page');
  const named = posts.findLast(({ url }) => /log-?[io]n|sign-?in|auth|session|token/i.test(new URL(url).pathname));
  let request = certain ?? named ?? posts.find(({ url }) => sameHost(url, pageUrl));
  if (!request) return undefined;
  while (request.next) request = request.next;
  return { ...request, certain: !!certain };
}

/** The page that is showing or on its way. A navigation that was called off leaves the one before it in place. */
export function landingPage(exchanges: Exchange[]): Exchange | undefined {
  return exchanges.findLast((each) => each.kind === 'page' && !wasCalledOff(each));
}

export function isPending(exchange: Exchange | undefined): exchange is Exchange & { status: undefined } {
  return !!exchange && exchange.status === undefined && exchange.failure === undefined;
}

export function wasCalledOff({ failure }: Exchange): boolean {
  return failure === 'net::ERR_ABORTED';
}

/** "POST /session", without the query, which may hold a token. */
export function describe({ method, url }: Exchange): string {
  return `${method} ${pathOf(url)}`;
}

export function pathOf(url: string): string {
  return URL.canParse(url) ? new URL(url).pathname.replace(/;.*/, '') : url;
}

export function sameHost(first: string, second: string): boolean {
  return URL.canParse(first) && URL.canParse(second) && new URL(first).host === new URL(second).host;
}
