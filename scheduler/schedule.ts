import { formatDuration, MINUTE, SECOND } from '../common/duration.js';
import { jumpMeter, type Clock } from '../system/clock.js';
import * as words from './policy/alert-text.js';
import { control, type ControlReply, type ControlRequest } from './policy/controls.js';
import type { State } from './policy/state.js';
import { dueAt, shiftTimes, type Trigger } from './policy/timing.js';
import { withGap, type Gap } from './policy/unwatched.js';
import type { StateStore } from './store/state-store.js';

/** However short the interval, a busy machine or an outside scheduler may be this late. */
const LATENESS = { own: 5 * SECOND, outside: MINUTE };

interface ScheduleOptions {
  store: StateStore;
  clock: Clock;
  /** Whether an outside scheduler starts the process for each tick. */
  outside: boolean;
  /** Where in the interval its ticks fall, from 0 to 1. */
  phase: number;
}

/** When one watch is next due: by its ticks, by the user's requests, and whatever the clock does. */
export class Schedule {
  readonly #options: ScheduleOptions;
  readonly #clockChange: () => number;
  readonly #regular: Trigger;
  /** What the next attempt waits for. */
  #trigger: Trigger;
  #lookedAt: number;
  #wake: () => void = () => undefined;

  constructor(options: ScheduleOptions) {
    const { clock, outside } = options;
    this.#options = options;
    this.#regular = outside ? 'outside' : 'schedule';
    this.#trigger = outside ? 'outside' : 'early';
    this.#clockChange = jumpMeter(clock.now, clock.steady);
    this.#lookedAt = clock.steady();
  }

  get checkRequested(): boolean {
    return this.#trigger === 'user';
  }

  /** Asks for the next attempt as soon as one is allowed, and not at the next tick. */
  runEarly(): void {
    if (this.#trigger === 'schedule') this.#trigger = 'early';
  }

  onAttempt(): void {
    this.#trigger = this.#regular;
  }

  answer(request: ControlRequest, attempting: boolean): ControlReply {
    const { store, clock } = this.#options;
    const { type } = request;
    this.followClock();
    const now = clock.now();
    const asksForAttempt = (type === 'check' || type === 'handoff') && !attempting;
    // Pausing or resuming drops an attempt that was asked for.
    const trigger = asksForAttempt ? 'user' : type === 'pause' || type === 'resume' ? this.#regular : this.#trigger;
    const whenNext = (next: State) => {
      const wait = this.#dueAt(next, trigger) - now;
      if (wait === Infinity) return 'The watch is paused.';
      return wait > 0 ? `The next attempt is in ${formatDuration(wait)}.` : 'Checking now.';
    };
    const { state, message } = control(store.state, request, { rules: store.settings, now, attempting, whenNext });
    if (state) {
      this.#trigger = trigger;
      store.commit({ state });
    }
    return { accepted: !!state, message };
  }

  /** Infinity when no attempt will come. */
  msUntilDue(): number {
    const { store, clock } = this.#options;
    this.followClock();
    return this.#dueAt(store.state) - clock.now();
  }

  nextAt(state: State): string | null {
    const { store, clock, outside } = this.#options;
    const due = this.#dueAt(state);
    const expected = outside ? (state.startedAt ?? 0) + store.settings.WATCH_EVERY : 0;
    return due === Infinity ? null : new Date(Math.max(due, expected, clock.now())).toISOString();
  }

  /** Until `wake`, or the end of a wait that falls between two ticks. */
  async sleep(signal: AbortSignal): Promise<void> {
    const wait = this.msUntilDue();
    if (signal.aborted || wait <= 0) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (wait <= this.#options.store.settings.WATCH_EVERY) timer = setTimeout(resolve, wait);
    });
    clearTimeout(timer);
  }

  wake(): void {
    this.#wake();
  }

  /** Notes the time for which an attempt was overdue because no process ran. */
  afterStart(state: State): State {
    const to = this.#options.clock.now();
    const from = state.nextAt ? Date.parse(state.nextAt) : to;
    return this.#isGap(to - from) ? this.#noting(state, { from, to, cause: 'not-running' }) : state;
  }

  /** Call often, to find out that the clock was set, or that this process stood still. */
  followClock(): void {
    const { store, clock } = this.#options;
    // When someone sets the clock no time has passed, so the stored times move with it.
    const change = this.#clockChange();
    let state = change === 0 ? store.state : shiftTimes(store.state, change);
    const passed = Math.round(clock.steady() - this.#lookedAt);
    this.#lookedAt += passed;
    const to = clock.now();
    // A sleep within a wait has cost nothing.
    if (this.#isGap(passed) && this.#dueAt(state) < to)
      state = this.#noting(state, { from: to - passed, to, cause: 'asleep' });
    if (state !== store.state) store.commit({ state });
  }

  #noting(state: State, gap: Gap): State {
    this.#options.store.log({ type: 'warning', text: words.gap(gap) });
    return withGap(state, gap);
  }

  #dueAt(state: State, trigger = this.#trigger): number {
    const { settings } = this.#options.store;
    return dueAt(state, settings, trigger, Math.floor(this.#options.phase * settings.WATCH_EVERY));
  }

  #isGap(ms: number): boolean {
    const { store, outside } = this.#options;
    return ms > Math.max(store.settings.WATCH_EVERY, outside ? LATENESS.outside : LATENESS.own);
  }
}
