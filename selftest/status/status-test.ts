import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { loadSettings } from '../../common/settings/load.js';
import { startStatusServer, type StatusServer } from '../../status/server.js';
import { test as base } from '../support/test.js';
import { WatchDouble } from './watch-double.js';

export const TOKEN = 'a-token-for-the-status-page';
export const PASSWORD = 'correct-horse-battery';

/** `status` starts a server in this process, for `watch`, with `folder` as its WATCH_DIR. */
export const test = base.extend<{ watch: WatchDouble; status: (env?: NodeJS.ProcessEnv) => Promise<StatusServer> }>({
  watch: ({}, use) => use(new WatchDouble()),

  status: async ({ folder, watch }, use) => {
    const servers: StatusServer[] = [];
    const defaults = { LOGIN_URL: 'https://example.com/login', LOGIN_PASSWORD: PASSWORD, STATUS_PORT: '0' };
    await use(async (env) => {
      const settings = loadSettings({ env: { ...defaults, WATCH_DIR: folder, ...env }, envFile: false });
      servers.push(await startStatusServer({ settings, watch }));
      return servers.at(-1)!;
    });
    await Promise.all(servers.map((server) => server.close()));
  },
});

/** Unlike fetch, sends the path and the Host header exactly as given. */
export async function ask(url: string, path: string, headers: Record<string, string> = {}, method = 'GET') {
  const [response] = (await once(request(url, { path, headers, method, agent: false }).end(), 'response')) as [
    IncomingMessage,
  ];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

export async function put(file: string, content: string | Buffer) {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content);
}
