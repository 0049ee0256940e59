import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../common/duration.js';
import { loadSettings } from '../../common/settings/load.js';
import { decide } from '../../scheduler/policy/decide.js';
import { readState, writeState } from '../../scheduler/store/state-file.js';
import { attemptCount, type State } from '../../scheduler/policy/state.js';
import { until } from '../../common/wait.js';
import { measure, median, type Place } from './measure.js';
import { BIN } from './peers.js';

const IDLE_MS = MINUTE;
const AGES = { day: 288, year: 365 * 288 };
const STATUS_PORT = '19330';

/** What a watch costs between attempts, and how fast it answers, after a day and after a year of a site being down. */
export async function standingCosts({ cwd, env }: Place) {
  const watchDir = join(cwd, 'standing');
  // With a heartbeat, so that the HTTP client is loaded as it is after an alert.
  const settings = { WATCH_DIR: watchDir, WATCH_EVERY: '1h', STATUS_PORT, HEARTBEAT_URL: env.LOGIN_URL };
  const place = { cwd, env: { ...env, ...settings } };
  const rows: Record<string, Record<string, string | number>> = {};
  for (const [age, attempts] of Object.entries(AGES)) {
    await measure([BIN, 'tick'], place);
    growOld(watchDir, attempts, place);
    const watch = spawn(process.execPath, [BIN, 'watch'], { ...place, stdio: ['ignore', 'pipe', 'inherit'] });
    let log = '';
    watch.stdout.on('data', (chunk) => (log += String(chunk)));
    try {
      if (!(await until(() => log.includes('"type":"attempt"'), MINUTE))) throw new Error(`No attempt: ${log}`);
      rows[`after a ${age}`] = { ...(await idle(watch.pid ?? 0)), ...(await answerTimes(place)) };
    } finally {
      watch.kill();
      await once(watch, 'exit');
    }
  }
  return rows;
}

/** Puts copies of a real attempt through the real policy. */
function growOld(watchDir: string, attempts: number, { env }: Place): void {
  const saved = readState(watchDir);
  const attempt = typeof saved === 'object' ? saved.history.at(-1) : undefined;
  if (typeof saved !== 'object' || !attempt) throw new Error('The first attempt left no state');
  const settings = loadSettings({ env, envFile: false });
  let state: State = saved;
  while (attemptCount(state) < attempts) state = decide(state, attempt, settings, 0).state;
  writeState(watchDir, { ...state, startedAt: null, passwordAt: null, backOff: null });
}

async function idle(pid: number) {
  const proc = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const cpuMs = () =>
    proc('stat')
      .split(') ')[1]
      ?.split(' ')
      .slice(11, 13)
      .reduce((sum, ticks) => sum + 10 * Number(ticks), 0) ?? NaN;
  await sleep(15 * SECOND);
  const before = cpuMs();
  await sleep(IDLE_MS);
  return {
    'idle MB': Math.round(Number(/VmRSS:\s+(\d+)/.exec(proc('status'))?.[1]) / 1024),
    'idle CPU ms/min': cpuMs() - before,
    'child processes': proc(`task/${pid}/children`).split(' ').filter(Boolean).length,
  };
}

async function answerTimes(place: Place) {
  const [command, page]: [number[], number[]] = [[], []];
  for (let round = 0; round < 9; round++) {
    command.push((await measure([BIN, 'status'], place)).wallMs);
    const began = performance.now();
    await (await fetch(`http://127.0.0.1:${STATUS_PORT}/`)).text();
    page.push(performance.now() - began);
  }
  return { 'status ms': Math.round(median(command)), 'page ms': Math.round(median(page)) };
}
