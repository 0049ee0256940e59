// Runs one real watch through many mixed attempts, and reports whether its memory, processes and disk stay flat.
// Usage: npm run bench:soak -- [attempts]. It reads /proc, so it needs Linux.
import { Hono } from 'hono';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { builtFile } from '../system/built-file.js';
import type { Fault } from '../demo/faults.js';
import { listen } from '../demo/http.js';
import { startDemoSite } from '../demo/site.js';

const BIN = builtFile('cli/main.js');
const ROUND: Fault[] = ['none', 'bad-gateway', 'maintenance', 'login-500', 'none', 'account-500', 'none'];
const MB = 1024 * 1024;

const attempts = Number(process.argv[2] ?? 200);
if (!Number.isInteger(attempts) || attempts < 1) throw new Error('Give the number of attempts, such as 200.');

const folder = mkdtempSync(join(tmpdir(), 'lw-soak-'));
const [watchDir, temp] = [join(folder, 'watch'), join(folder, 'tmp')];
mkdirSync(temp);
const site = await startDemoSite();
let alerts = 0;
const webhook = new Hono();
webhook.all('*', (c) => c.json({ alerts: c.req.path === '/alerts' ? ++alerts : alerts }));
const receiver = await listen(0, webhook);

const { PATH, HOME, BROWSER_PATH, BROWSER_HEADLESS } = process.env;
const watch = spawn(process.execPath, [BIN, 'watch'], {
  cwd: folder,
  stdio: ['ignore', 'pipe', 'inherit'],
  env: {
    ...{ PATH, HOME, BROWSER_PATH, BROWSER_HEADLESS, TMPDIR: temp },
    ...{ LOGIN_URL: site.url, LOGIN_USERNAME: site.username, LOGIN_PASSWORD: site.password },
    ...{ WATCH_DIR: watchDir, WATCH_MODE: 'forever', WATCH_EVERY: '1s', WATCH_PROBE_EVERY: 'off', STATUS_PORT: '0' },
    ALERT_URL: `http://127.0.0.1:${receiver.port}/alerts`,
    HEARTBEAT_URL: `http://127.0.0.1:${receiver.port}/beat`,
  },
});
const closed = once(watch, 'close');

const samples: ReturnType<typeof sample>[] = [];
let wrong = 0;
for await (const line of createInterface(watch.stdout)) {
  const { type, number, verdict } = JSON.parse(line) as { type: string; number: number; verdict: string };
  if (type !== 'attempt' || number > attempts) continue;
  site.setFault(faultFor(number + 1));
  if (verdict !== (faultFor(number) === 'none' ? 'up' : 'down')) wrong += 1;
  samples.push(sample(number));
  console.error(`${number} of ${attempts}: ${verdict}`);
  if (number === attempts) watch.kill('SIGTERM');
}
await closed;

const stride = Math.ceil(attempts / 10);
console.table(samples.filter(({ attempt }) => attempt === 1 || attempt === attempts || attempt % stride === 0));
const left = { processes: descendants().length, 'temp files': readdirSync(temp).length };
console.log(`${samples.length} attempts, ${wrong} wrong verdicts, ${alerts} alerts. Left after SIGTERM:`, left);
process.exitCode = Number(samples.length < attempts || wrong > 0 || Object.values(left).some(Boolean));

await Promise.all([site.close(), receiver.close()]);
rmSync(folder, { recursive: true, force: true });

function faultFor(attempt: number): Fault {
  return ROUND[(attempt - 1) % ROUND.length] ?? 'none';
}

/** Taken as an attempt ends. The next may have begun, which adds its first process and its temp folder. */
function sample(attempt: number) {
  const status = readFileSync(`/proc/${String(watch.pid)}/status`, 'utf8');
  return {
    attempt,
    'memory MB': Math.round(Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1024),
    processes: descendants().length,
    'open files': readdirSync(`/proc/${String(watch.pid)}/fd`).length,
    'temp folders': readdirSync(temp).length,
    'folder MB': Math.round((bytesIn(watchDir) / MB) * 10) / 10,
  };
}

/** The watch and all that it started, orphans too: they are known by the current folder that they inherit. */
function descendants(): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
}

function bytesIn(dir: string): number {
  const names = readdirSync(dir, { recursive: true, encoding: 'utf8' });
  return names.reduce((sum, name) => sum + (statSync(join(dir, name), { throwIfNoEntry: false })?.size ?? 0), 0);
}
