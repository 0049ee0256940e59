import { rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { GeneralSettings } from '../common/settings/schema.js';
import type { WatchControl } from '../scheduler/control.js';
import { AccessControl, statusToken } from './access.js';
import { listen, URL_FILE } from './listen.js';
import { LiveView } from './live-view.js';
import { createRoutes } from './routes.js';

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

  const access = new AccessControl(settings, token);
  const live = new LiveView(settings, watch);
  const routes = createRoutes({ settings, watch, access, live });
  server.on('request', routes.request);
  if (settings.LIVE_VIEW) server.on('upgrade', routes.upgrade);
  // A failed accept, as when descriptors run out, must not end the watch.
  server.on('error', () => undefined);

  const urlFile = join(settings.WATCH_DIR, URL_FILE);
  await writeFile(urlFile, `${url}\n`).catch(() => undefined);

  return {
    url,
    note: [note, live.note].filter(Boolean).join(' ') || undefined,
    handoffLink() {
      const token = live.token();
      return token && `${access.publicBase ?? url}/live/?token=${token.value}`;
    },
    async close() {
      server.close().closeAllConnections();
      await Promise.all([live.close(), rm(urlFile, { force: true }).catch(() => undefined)]);
    },
  };
}
