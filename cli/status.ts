import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadGeneralSettings } from '../common/settings/load.js';
import { readVisionUsage } from '../common/vision-usage.js';
import { isHeld } from '../system/lock.js';
import { statusOf, type RunningAttempt } from '../scheduler/policy/status.js';
import { readState, stateFile } from '../scheduler/store/state-file.js';
import { attemptCount, type State } from '../scheduler/policy/state.js';
import { URL_FILE } from '../status/listen.js';
import type { Invocation } from './invocation.js';
import { statusReport } from './output/status-report.js';

const NO_WATCH = { finished: false, verdict: null, attempts: 0, downSince: null, nextAt: null, undelivered: 0 };

export function run({ envFile, json }: Invocation): number {
  const settings = loadGeneralSettings({ envFile });
  const dir = settings.WATCH_DIR;
  const state = readState(dir);
  const running = isHeld(dir);
  const vision = readVisionUsage(dir);

  if (state === undefined || state === 'damaged') {
    if (state) console.error(`${stateFile(dir)} is damaged. The next watch sets it aside, and starts afresh.`);
    if (json) console.log(JSON.stringify({ ...NO_WATCH, running, vision }));
    else if (!state) console.log(`No watch has run in ${dir}. Start one with "loginwatch watch".`);
    return 0;
  }

  const snapshot = statusOf(state, settings, { running: running ? attemptInFlight(state) : null });
  if (json) {
    const { finished, verdict, attempts, downSince, nextAt, undelivered, site, paused, rejections, totals } = snapshot;
    const { reason, message } = state.history.at(-1) ?? {};
    const more = { site, reason, message, running, paused, rejections, totals, vision };
    console.log(JSON.stringify({ finished, verdict, attempts, downSince, nextAt, undelivered, ...more }));
  } else {
    const statusUrl = running ? readStatusUrl(dir) : undefined;
    console.log(statusReport({ state, snapshot, running, statusUrl, vision, settings }).join('\n'));
  }
  return 0;
}

/** As much of a running attempt as the state file knows. */
function attemptInFlight(state: State): RunningAttempt | null {
  if (!state.inFlight || state.startedAt === null) return null;
  const name = { started: 'opening the page', 'on-page': 'on the page', submitted: 'password sent' }[state.inFlight];
  const startedAt = new Date(state.startedAt).toISOString();
  return { number: attemptCount(state) + 1, startedAt, steps: [{ name }], handoff: null };
}

function readStatusUrl(dir: string): string | undefined {
  try {
    return readFileSync(join(dir, URL_FILE), 'utf8').trim();
  } catch {
    return undefined;
  }
}
