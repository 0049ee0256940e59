import { loadSettings } from '../../common/settings/load.js';
import { systemClock } from '../../scheduler/clock.js';
import { Engine } from '../../scheduler/engine.js';
import { Watch } from '../../scheduler/watch.js';
import { test as base } from '../support/test.js';
import { attemptOf, T0 } from './story.js';

export function manualClock() {
  const time = { wall: T0, steady: 0 };
  return {
    now: () => time.wall,
    steady: () => time.steady,
    /** Time passes, awake or suspended. */
    pass(ms: number) {
      time.wall += ms;
      time.steady += ms;
    },
    /** Somebody sets the clock. */
    move(ms: number) {
      time.wall += ms;
    },
  };
}

/**
 * Engines in this process, on one folder that lives in memory. Each attempt takes the next entry of `script`, and the
 * last one repeats: a kind of attempt, or a function that gets the run and gives one.
 */
export const test = base.extend({
  rig: async ({ serve }, use) => {
    const receiver = await serve({ '*': 'ok' });
    const engines = [];
    const running = [];
    const stopper = new AbortController();
    const rig = {
      script: ['down'],
      disk: { state: undefined, full: false },
      starts: [],
      notices: [],
      receiver,
      stop: () => stopper.abort(),
      alerts: () => receiver.requests.filter(({ path }) => path === '/alerts').map(({ body }) => JSON.parse(body)),
      async open(mode, env = {}, clock = systemClock) {
        const login = { LOGIN_URL: 'http://127.0.0.1/login', LOGIN_PASSWORD: 'pass-4-watch', WATCH_PROBE_EVERY: 'off' };
        const settings = loadSettings({
          env: { ...login, ALERT_URL: `${receiver.url}/alerts`, ...env },
          envFile: false,
        });
        const save = (state) => {
          if (!rig.disk.full) rig.disk.state = structuredClone(state);
          return !rig.disk.full;
        };
        const runAttempt = async (run) => {
          const next = rig.script.length > 1 ? rig.script.shift() : rig.script[0];
          rig.starts.push(clock.now());
          const kind = typeof next === 'function' ? await next(run) : next;
          return typeof kind === 'string' ? attemptOf(kind, rig.starts.at(-1)) : kind;
        };
        const folder = { found: rig.disk.state, save };
        const tell = (notice) => rig.notices.push(notice);
        engines.push(await Engine.open({ settings, mode, folder, runAttempt, clock, tell, signal: stopper.signal }));
        return engines.at(-1);
      },
      /** A watch on the real clock, every second unless `env` says otherwise. */
      async watch(mode, env = {}) {
        const watch = new Watch(await rig.open(mode, { WATCH_EVERY: '1s', ...env }));
        running.push(watch.run());
        return { watch, done: running.at(-1) };
      },
    };
    await use(rig);
    stopper.abort();
    for (const engine of engines) engine.ledger.sender.stop();
    await Promise.all(running);
  },
});
