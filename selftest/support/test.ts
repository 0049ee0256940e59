import { test as base } from '@playwright/test';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BIN, startProcess, type Running } from './process.js';
import { startServer, type Routes, type TestServer } from './server.js';

interface Fixtures {
  /** An empty folder, which is the current folder of `cli`. */
  folder: string;
  serve: (routes: Routes) => Promise<TestServer>;
  /** The built CLI, with a clean environment plus `env`. */
  cli: {
    start: (args: string[], env?: NodeJS.ProcessEnv) => Running;
    run: (args: string[], env?: NodeJS.ProcessEnv) => Running['done'];
  };
}

export const test = base.extend<Fixtures>({
  folder: async ({}, use) => {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'lw-test-')));
    await use(folder);
    await rm(folder, { recursive: true, force: true });
  },

  serve: async ({}, use) => {
    const servers: TestServer[] = [];
    await use(async (routes) => {
      const server = await startServer(routes);
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.close()));
  },

  cli: async ({ folder }, use, info) => {
    const started: Running[] = [];
    const start = (args: string[], env?: NodeJS.ProcessEnv) => {
      const running = startProcess(process.execPath, [BIN, ...args], folder, env);
      started.push(running);
      return running;
    };
    await use({ start, run: (args, env) => start(args, env).done });
    for (const { child, done } of started) {
      child.kill('SIGTERM');
      const { stdout, stderr } = await done;
      if (info.status !== info.expectedStatus) await info.attach('output', { body: stdout + stderr });
    }
  },
});
