import { once } from 'node:events';
import { pingHeartbeat } from '../alerts/heartbeat.js';
import { undelivered } from '../alerts/outbox.js';
import type { Attempt } from '../common/attempt.js';
import { SECOND } from '../common/duration.js';
import type { AttemptEvent } from '../common/events.js';
import type { Settings } from '../common/settings/schema.js';
import { AttemptRecorder } from './attempt-recorder.js';
import { jumpMeter, type Clock } from './clock.js';
import type { Folder } from './folder.js';
import { Ledger } from './ledger.js';
import type { Tell } from './notice.js';
import { recover, reopen } from './opening.js';
import { snapshotOf, type Snapshot } from './snapshot.js';
import { newState, type State } from './state.js';
import { targetOf } from './target.js';
import { aheadBy, dueAt, shiftTimes, type Trigger } from './timing.js';

/** How long what is owed from an earlier run may hold up the first attempt. */
const HEAD_START = 5 * SECOND;

export interface EngineOptions {
  settings: Settings;
  /** The command. Only a plain `watch` starts anew after a finished watch, and only `stay` remembers a pause. */
  mode: 'watch' | 'stay' | 'tick';
  folder: Pick<Folder, 'found' | 'save'>;
  runAttempt: (run: { onEvent: (event: AttemptEvent) => void; signal: AbortSignal }) => Promise<Attempt>;
  clock: Clock;
  tell: Tell;
  /** Stops the attempt in progress, and any further one. */
  signal: AbortSignal;
}

/** One step of a watch: deliver what is owed, attempt if it is due, record the result, deliver. */
export class Engine {
  readonly ledger: Ledger;
  /** Words the link in a hand-off's alert, when there is a status server to give one. */
  handoffLink: () => string | undefined = () => undefined;
  readonly #clockChange: () => number;
  readonly #regular: Trigger;
  #trigger: Trigger;
  #recorder: AttemptRecorder | undefined;
  #begun = false;
  #heartbeatFailing = false;

  static async open(options: EngineOptions): Promise<Engine> {
    const { settings, folder, mode, clock, tell } = options;
    const { found } = folder;
    const target = await targetOf(settings, found?.target);
    const state = found ? reopen(found, target, settings, mode === 'watch') : newState(target);
    if (found && found.target.page !== target.page && !state.ended) {
      tell({ type: 'info', text: `LOGIN_URL is no longer ${found.target.page}, so this is a new watch.` });
    }
    const paused = state.paused && mode === 'stay';
    return new Engine(options, { ...shiftTimes(state, -aheadBy(state, clock.now())), paused });
  }

  private constructor(
    readonly options: EngineOptions,
    state: State,
  ) {
    const { settings, folder, mode, clock, tell } = options;
    this.#regular = mode === 'tick' ? 'outside' : 'schedule';
    this.#trigger = mode === 'tick' ? 'outside' : 'early';
    this.#clockChange = jumpMeter(clock.now, clock.steady);
    const nextAt = (next: State) => this.#nextAt(next);
    this.ledger = new Ledger({ settings, state, save: folder.save, tell, now: clock.now, nextAt });
  }

  /** Gives the attempt's verdict, if one was due and ran to its end. Calls must not overlap. */
  async tick(): Promise<Attempt['verdict'] | undefined> {
    const { settings, clock, signal, runAttempt } = this.options;
    const { ledger } = this;
    if (!this.#begun) {
      this.#begun = true;
      ledger.commit(recover(ledger.state, settings, clock.now()));
      if (!ledger.state.ended) await this.deliver(HEAD_START);
    }
    ledger.sender.wake();
    if (signal.aborted || this.msUntilDue() > 0) return undefined;

    const recorder = new AttemptRecorder({ ledger, rules: settings, clock, signal, handoffLink: this.handoffLink });
    this.#recorder = recorder;
    this.#trigger = this.#regular;
    ledger.update({ inFlight: 'started', startedAt: clock.now() });
    const onEvent = (event: AttemptEvent) => {
      this.#followClock();
      recorder.onEvent(event);
    };
    const attempt = await runAttempt({ onEvent, signal });
    this.#followClock();
    this.#recorder = undefined;
    return recorder.finish(attempt);
  }

  /** Until nothing is owed, the time is up, or the engine is stopped. */
  async deliver(timeoutMs: number): Promise<void> {
    const { signal } = this.options;
    if (signal.aborted || undelivered(this.ledger.state.outbox) === 0) return;
    await Promise.race([this.ledger.sender.settled(timeoutMs), once(signal, 'abort')]);
  }

  get attempting(): boolean {
    return this.#recorder !== undefined;
  }

  /** Until the next attempt may start; Infinity when none will. */
  msUntilDue(trigger = this.#trigger): number {
    this.#followClock();
    return dueAt(this.ledger.state, this.options.settings, trigger) - this.options.clock.now();
  }

  /** Asks for the next attempt as soon as this trigger allows, and not at the next tick. */
  hasten(trigger: 'early' | 'user'): void {
    if (this.#trigger !== 'user') this.#trigger = trigger;
    this.ledger.update({});
  }

  /** Stops or restarts the schedule. Pausing also drops an attempt that was asked for. */
  setPaused(paused: boolean): void {
    this.#trigger = this.#regular;
    this.ledger.update({ paused });
  }

  async heartbeat(): Promise<void> {
    const { settings, signal, tell } = this.options;
    if (!settings.HEARTBEAT_URL) return;
    const problem = await pingHeartbeat(settings.HEARTBEAT_URL, { env: settings.variables, signal });
    if (problem && !this.#heartbeatFailing && !signal.aborted) {
      tell({ type: 'warning', text: `HEARTBEAT_URL was not reached: ${problem}.` });
    }
    this.#heartbeatFailing = problem !== undefined;
  }

  /** Marks a finished watch as over once its alerts are settled, so that the next `watch` is a new one. */
  close(): void {
    const { ended, outbox } = this.ledger.state;
    if (ended && !ended.closed && undelivered(outbox) === 0) this.ledger.update({ ended: { ...ended, closed: true } });
  }

  snapshot(): Snapshot {
    return snapshotOf(this.ledger.state, this.options.settings, this.#recorder?.running);
  }

  /** A changed clock is no time passing, so what is remembered moves with it. */
  #followClock(): void {
    const change = this.#clockChange();
    if (change !== 0) this.ledger.commit({ state: shiftTimes(this.ledger.state, change) });
  }

  #nextAt(state: State): string | null {
    const { settings, mode, clock } = this.options;
    const due = dueAt(state, settings, this.#trigger);
    if (due === Infinity) return null;
    const expected = mode === 'tick' ? (state.startedAt ?? 0) + settings.WATCH_EVERY : 0;
    return new Date(Math.max(due, expected, clock.now())).toISOString();
  }
}
