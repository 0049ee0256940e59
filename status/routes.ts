import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { GeneralSettings } from '../common/settings/schema.js';
import type { WatchControl } from '../scheduler/control.js';
import type { ControlReply } from '../scheduler/policy/controls.js';
import type { AccessControl } from './access.js';
import type { LiveView } from './live-view.js';
import { ASSETS, HEADERS, HttpError, send, sendFile, sendJson, sendLocked, sendPage, setHeaders } from './respond.js';
import { sendReport } from './reports.js';
import { streamViews } from './stream.js';
import { viewOf } from './view.js';

/** `rest` is what follows the fixed part of a route that ends in "*". */
type Handler = (response: ServerResponse, rest: string, url: URL) => Promise<void> | void;

interface Parts {
  settings: GeneralSettings;
  watch: WatchControl;
  access: AccessControl;
  live: LiveView;
}

/** The listeners for a server's `request` and `upgrade` events. Neither ever throws. */
export function createRoutes(parts: Parts) {
  const { access, live } = parts;
  const routes = Object.entries(routeTable(parts));

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const url = access.address(request);
    const path = access.path(url);
    if (path !== '/healthz') {
      const isLive = path.startsWith('/live/');
      const admitted = access.admit(request, url, isLive ? live.token() : undefined);
      if (!admitted) return sendLocked(response, isLive ? 'expired.html' : 'locked.html');
      if (admitted.cookie) response.setHeader('set-cookie', admitted.cookie);
    }
    const asked = `${request.method === 'HEAD' ? 'GET' : (request.method ?? '')} ${path}`;
    const route = routes.find(([key]) => (key.endsWith('*') ? asked.startsWith(key.slice(0, -1)) : asked === key));
    if (!route) throw new HttpError(404, 'Not found.');
    await route[1](response, asked.slice(route[0].length - 1), url);
  }

  async function connect(request: IncomingMessage, socket: Duplex, head: Buffer) {
    const url = access.address(request);
    if (!access.admit(request, url, live.token())) throw new HttpError(401, 'A token is needed.');
    if (access.path(url) !== '/live/socket') throw new HttpError(404, 'Not found.');
    await live.connect(request, socket, head);
  }

  return {
    request: (request: IncomingMessage, response: ServerResponse) => {
      setHeaders(response, HEADERS);
      answer(request, response).catch((error: unknown) => {
        const { status, message } = httpErrorOf(error);
        if (response.headersSent) response.destroy();
        else send(response, status, 'text/plain', `${message}\n`);
      });
    },
    upgrade: (request: IncomingMessage, socket: Duplex, head: Buffer) => {
      socket.on('error', () => socket.destroy());
      connect(request, socket, head).catch((error: unknown) => {
        const { status } = httpErrorOf(error);
        socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}\r\nconnection: close\r\n\r\n`, () =>
          socket.destroy(),
        );
      });
    },
  };
}

function routeTable({ settings, watch, access, live }: Parts): Record<string, Handler> {
  const view = () => viewOf(watch.status(), settings, live.token() !== undefined);
  const button = (press: () => ControlReply) => (response: ServerResponse) => {
    const reply = press();
    sendJson(response, reply.accepted ? 200 : 409, reply);
  };
  return {
    'GET /': (response) => sendPage(response, view()),
    // The public prefix alone. The page's relative links need the slash.
    'GET ': (response, _, url) => void response.writeHead(308, { location: `${url.pathname}/${url.search}` }).end(),
    'GET /assets/*': (response, rest) => sendFile(response, ASSETS, rest),
    'GET /reports/*': (response, rest, url) =>
      sendReport(response, settings.WATCH_DIR, rest, [url.origin, ...(access.publicBase ? [access.publicBase] : [])]),

    'GET /api/status': (response) => sendJson(response, 200, view()),
    'GET /api/events': (response) => streamViews(response, watch, view),
    'POST /api/check-now': button(() => watch.checkNow()),
    'POST /api/pause': button(() => watch.pause()),
    'POST /api/resume': button(() => watch.resume()),
    'POST /api/trust-password': button(() => watch.trustPassword()),

    'GET /healthz': (response) => {
      const healthy = watch.healthy();
      send(response, healthy ? 200 : 503, 'text/plain', healthy ? 'ok\n' : 'The schedule has stalled.\n');
    },
    'GET /metrics': async (response) => {
      const { metricsOf } = await import('./metrics.js');
      send(response, 200, 'text/plain; version=0.0.4', await metricsOf(watch.status(), settings.WATCH_DIR));
    },

    // A hand-off's token opens only what is under /live/, so all that its page needs is there.
    'GET /live/': (response) => sendFile(response, ASSETS, 'live.html'),
    'GET /live/assets/*': (response, rest) => sendFile(response, ASSETS, rest),
    'GET /live/novnc/*': (response, rest) =>
      sendFile(response, join(createRequire(import.meta.url).resolve('@novnc/novnc'), '../..'), rest),
  };
}

function httpErrorOf(error: unknown): HttpError {
  return error instanceof HttpError ? error : new HttpError(500, 'The status server failed. The watch goes on.');
}
