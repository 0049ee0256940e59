import type { Attempt } from '../../common/attempt.js';
import type { WatchControl } from '../../scheduler/control.js';
import type { WatchStatus } from '../../scheduler/policy/status.js';

/** A watch that a test moves by hand. */
export class WatchDouble implements WatchControl {
  readonly pressed: string[] = [];
  readonly listeners = new Set<() => void>();
  stalled = false;
  #snapshot: WatchStatus = {
    site: 'example.com',
    finished: false,
    paused: false,
    verdict: null,
    attempts: 0,
    downSince: null,
    nextAt: null,
    undelivered: 0,
    rejections: 0,
    passwordTrusted: false,
    totals: { up: 0, down: 0, rejected: 0, challenged: 0, unclear: 0, error: 0 },
    history: [],
    outbox: [],
    running: null,
  };

  status = () => structuredClone(this.#snapshot);
  healthy = () => !this.stalled;
  checkNow = () => this.#press('checkNow', {}, false);
  pause = () => this.#press('pause', { paused: true });
  resume = () => this.#press('resume', { paused: false });
  trustPassword = () => this.#press('trustPassword', { passwordTrusted: true });

  subscribe(listener: () => void) {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  set(change: Partial<WatchStatus>) {
    Object.assign(this.#snapshot, change);
    for (const listener of this.listeners) listener();
  }

  record(fields: Partial<Attempt> = {}) {
    const { attempts, history, totals } = this.#snapshot;
    const attempt = { ...ATTEMPT, startedAt: new Date().toISOString(), ...fields, number: attempts + 1 };
    this.set({
      verdict: attempt.verdict,
      attempts: attempt.number,
      history: [...history, attempt],
      totals: { ...totals, [attempt.verdict]: totals[attempt.verdict] + 1 },
      running: null,
    });
  }

  handOff(screen: { display?: string; xauthority?: string }) {
    const asked = { reason: 'human-check', message: 'The human check wants a person.', waitMs: 180_000 };
    const handoff = { type: 'handoff-start' as const, ...asked, ...screen };
    this.set({ running: { number: 1, startedAt: new Date().toISOString(), steps: [], handoff } });
  }

  #press(name: string, change: Partial<WatchStatus>, accepted = true) {
    this.pressed.push(name);
    this.set(change);
    return { accepted, message: `The reply to ${name}.` };
  }
}

const ATTEMPT = {
  verdict: 'down',
  reason: 'server-error',
  message: 'The site answered 502.',
  submitted: false,
  reached: 'nothing',
  hints: [],
  durationMs: 2900,
  steps: [],
  reportDir: null,
} satisfies Partial<Attempt>;
