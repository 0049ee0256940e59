import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { builtFile } from '../system/built-file.js';

export interface Request {
  /** The method and the path, as in "POST /session". */
  route: string;
  headers: IncomingHttpHeaders;
  cookies: Record<string, string | undefined>;
  /** The body, whether it came as a form or as JSON. */
  fields: Record<string, string | undefined>;
}

export interface Reply {
  status?: number;
  /** The type is HTML unless these say otherwise. */
  headers?: Record<string, string>;
  body?: string;
}

/** Serves on loopback only. Port 0 is any free port. */
export async function listen(port: number, answer: (request: Request) => Reply | Promise<Reply>) {
  const server = createServer((incoming, response) => {
    const { method = '', url = '', headers } = incoming;
    void text(incoming)
      .then((body) =>
        answer({
          route: `${method === 'HEAD' ? 'GET' : method} ${url.replace(/\?.*/, '')}`,
          headers,
          cookies: readCookies(headers.cookie),
          fields: readFields(body, headers['content-type']),
        }),
      )
      .catch((error: unknown) => json({ error: String(error) }, 500))
      .then((reply) => {
        const defaults = { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' };
        response.writeHead(reply.status ?? 200, { ...defaults, ...reply.headers }).end(reply.body);
      });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close: async () => {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

export function json(value: unknown, status = 200): Reply {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

export function redirect(location: string, headers: Reply['headers'] = {}): Reply {
  return { status: 303, headers: { location, ...headers } };
}

export function setCookie(name: string, value: string, maxAgeSeconds?: number): Record<string, string> {
  const lifetime = maxAgeSeconds === undefined ? '' : `; Max-Age=${maxAgeSeconds}`;
  return { 'set-cookie': `${name}=${value}; Path=/; HttpOnly; SameSite=Lax${lifetime}` };
}

export async function asset(name: `${string}.${'css' | 'js'}`): Promise<Reply> {
  const type = name.endsWith('.css') ? 'text/css' : 'text/javascript';
  const body = await readFile(builtFile(`demo/assets/${name}`), 'utf8');
  return { headers: { 'content-type': `${type}; charset=utf-8` }, body };
}

function readCookies(header = ''): Request['cookies'] {
  return Object.fromEntries([...header.matchAll(/([^=;\s]+)=([^;]*)/g)].map(([, name = '', value]) => [name, value]));
}

function readFields(body: string, type = ''): Request['fields'] {
  if (!type.includes('json')) return Object.fromEntries(new URLSearchParams(body));
  return Object.fromEntries(Object.entries(JSON.parse(body) as object).map(([name, value]) => [name, String(value)]));
}
