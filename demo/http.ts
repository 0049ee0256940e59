import { getRequestListener } from '@hono/node-server';
import type { Context, Handler, Hono } from 'hono';
import { setCookie } from 'hono/cookie';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { builtFile } from '../system/built-file.js';

export type Fields = Record<string, string | undefined>;

/** Serves on loopback only. Port 0 is any free port. */
export async function listen(port: number, app: Hono) {
  // The process also has its own use for the global Request and Response.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    void listener(request, response.setHeader('cache-control', 'no-store'));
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

/** The body, whether it came as a form or as JSON. */
export async function readFields({ req }: Context): Promise<Fields> {
  const body = await req.text();
  if (req.header('content-type')?.includes('json')) return JSON.parse(body) as Fields;
  return Object.fromEntries(new URLSearchParams(body));
}

export function giveCookie(c: Context, name: string, value: string, maxAge?: number): void {
  setCookie(c, name, value, { httpOnly: true, sameSite: 'Lax', maxAge });
}

export function asset(name: `${string}.${'css' | 'js'}`): Handler {
  const headers = { 'content-type': `text/${name.endsWith('.css') ? 'css' : 'javascript'}; charset=utf-8` };
  return async (c) => c.body(await readFile(builtFile(`demo/assets/${name}`), 'utf8'), 200, headers);
}
