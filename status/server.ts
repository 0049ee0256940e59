import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { GeneralSettings } from '../common/settings/schema.js';
import { UsageError } from '../common/usage-error.js';
import type { WatchControl } from '../scheduler/snapshot.js';
import { Gate } from './gate.js';
import { LiveView } from './live-view.js';
import { createRoutes } from './routes.js';
import { statusToken } from './token.js';

export const DEFAULT_PORT = 9330;
/** In WATCH_DIR while the server runs, for the container's health check and anyone else who needs the port. */
export const URL_FILE = 'status-url';

export interface StatusServer {
  /** The address on this machine. It holds no token. */
  url: string;
  /** What the user should know besides: where the token is, or why the live view cannot work. */
  note: string | undefined;
  /** A link to the live view, good until the hand-off in progress ends. */
  handoffLink(): string | undefined;
  close(): Promise<void>;
}

export async function startStatusServer(options: {
  settings: GeneralSettings;
  watch: WatchControl;
}): Promise<StatusServer> {
  const { settings, watch } = options;
  const { token, note } = await statusToken(settings);
  const server = createServer();
  const url = await listen(server, settings);

  const gate = new Gate(settings, token);
  const live = new LiveView(settings, watch);
  const routes = createRoutes({ settings, watch, gate, live });
  server.on('request', routes.request).on('upgrade', routes.upgrade);
  // A failed accept, as when descriptors run out, must not end the watch.
  server.on('error', () => undefined);

  const urlFile = join(settings.WATCH_DIR, URL_FILE);
  await writeFile(urlFile, `${url}\n`).catch(() => undefined);

  return {
    url,
    note: [note, live.note].filter(Boolean).join(' ') || undefined,
    handoffLink() {
      const pass = live.pass();
      return pass && `${gate.publicBase ?? url}/live/?token=${pass.token}`;
    },
    async close() {
      server.close().closeAllConnections();
      await Promise.all([live.close(), rm(urlFile, { force: true }).catch(() => undefined)]);
    },
  };
}

async function listen(server: Server, { STATUS_HOST, STATUS_PORT }: GeneralSettings): Promise<string> {
  const host = STATUS_HOST.replace(/^\[(.*)\]$/, '$1');
  const bind = (port: number) => once(server.listen(port, host), 'listening');
  try {
    await (STATUS_PORT === undefined ? bind(DEFAULT_PORT).catch(() => bind(0)) : bind(STATUS_PORT));
  } catch (error) {
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw new UsageError(
      code === 'EADDRINUSE' || code === 'EACCES'
        ? `STATUS_PORT=${STATUS_PORT ?? 0} is taken or not allowed (${code}). Choose another, or unset it to get a free one.`
        : `STATUS_HOST=${STATUS_HOST} is not an address of this machine (${code}). Use 127.0.0.1, or 0.0.0.0 for all.`,
    );
  }
  const { address, port } = server.address() as AddressInfo;
  const reachable = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
