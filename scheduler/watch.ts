import { once } from 'node:events';
import { failed, undelivered } from '../alerts/outbox.js';
import type { Attempt } from '../common/attempt.js';
import { MINUTE, SECOND } from '../common/duration.js';
import type { AttemptEvent } from '../common/events.js';
import type { Settings } from '../common/settings/schema.js';
import type { Verdict } from '../common/verdict.js';
import { jumpMeter, type Clock } from '../system/clock.js';
import { Probe } from './attempt/probe.js';
import type { AttemptRequest } from './attempt/run.js';
import type { WatchControl } from './control.js';
import { control, type ControlReply, type ControlRequest } from './policy/controls.js';
import { recover, reopen } from './policy/restart.js';
import { newState, type State } from './policy/state.js';
import { statusOf, type WatchStatus } from './policy/status.js';
import { aheadBy, dueAt, shiftTimes, type Trigger } from './policy/timing.js';
import type { Queue, Turn } from './queue.js';
import { AttemptRecorder } from './store/attempt-recorder.js';
import type { Folder, FolderHeldError } from './store/folder.js';
import type { Logger } from './store/logger.js';
import { StateStore } from './store/state-store.js';
import { targetOf } from './store/target.js';

/** How long alerts that an earlier run left undelivered may hold up the first attempt. */
const HEAD_START = 5 * SECOND;
/** For an alert that is on its way when the watch is closed. */
const LAST_CALL = 2 * SECOND;

/** One login to watch. */
export interface WatchSpec {
  name: string;
  settings: Settings;
  flow: string;
  /** The env file that the settings were read from, and whether it is one of a folder's. */
  envFile?: string;
  inFolder?: boolean;
}

/** What the watches of one process share. */
export interface WatchContext {
  /** The command. Only a plain `watch` starts anew after a finished watch. */
  mode: 'watch' | 'stay' | 'tick';
  queue: Queue;
  clock: Clock;
  log: Logger;
  runAttempt: (request: AttemptRequest) => Promise<Attempt>;
  handoffLink: (name: string) => string | undefined;
}

/** How this process's part in a watch went, for the exit code. */
export interface WatchResult {
  /** The verdict of its latest attempt. */
  attempted?: Verdict;
  /** An alert was given up, and no earlier run has reported that. */
  deliveryFailed: boolean;
  saved: boolean;
  /** Set when another process took the folder over. */
  lost?: FolderHeldError;
}

/** One login: its state, its ticks and its controls. */
export class Watch implements WatchControl {
  readonly name: string;
  readonly #spec: WatchSpec;
  readonly #context: WatchContext;
  readonly #folder: Folder;
  readonly #store: StateStore;
  readonly #stopper = new AbortController();
  readonly #clockChange: () => number;
  readonly #failedBefore: boolean;
  readonly #regular: Trigger;
  #trigger: Trigger;
  #recorder: AttemptRecorder | undefined;
  #attempted: Verdict | undefined;
  #begun = false;
  #lastTurn = performance.now();
  #wake: () => void = () => undefined;

  static async open(spec: WatchSpec, folder: Folder, context: WatchContext): Promise<Watch> {
    const { mode, clock, log } = context;
    const { found } = folder;
    const target = await targetOf(spec.settings, found?.target);
    const state = found ? reopen(found, target, spec.settings, mode === 'watch') : newState(target);
    if (found && found.target.page !== target.page && !state.ended) {
      log({ type: 'info', text: `LOGIN_URL is no longer ${found.target.page}, so this is a new watch.` });
    }
    const paused = state.paused && mode === 'stay';
    return new Watch(spec, folder, context, { ...shiftTimes(state, -aheadBy(state, clock.now())), paused });
  }

  private constructor(spec: WatchSpec, folder: Folder, context: WatchContext, state: State) {
    const { mode, clock, log } = context;
    this.name = spec.name;
    this.#spec = spec;
    this.#folder = folder;
    this.#context = context;
    this.#regular = mode === 'tick' ? 'outside' : 'schedule';
    this.#trigger = mode === 'tick' ? 'outside' : 'early';
    this.#clockChange = jumpMeter(clock.now, clock.steady);
    this.#failedBefore = mode !== 'tick' && !state.ended?.closed && failed(state.outbox).length > 0;
    const nextAt = (next: State) => this.#nextAt(next);
    this.#store = new StateStore({ settings: spec.settings, state, save: folder.save, log, now: clock.now, nextAt });
    folder.lost.addEventListener('abort', () => this.stop());
  }

  get settings(): Settings {
    return this.#spec.settings;
  }

  /** One step, from "is it due?" to the delivered alert. Gives the verdict, if there was one. Calls must not overlap. */
  async tick(deliveryWaitMs = 0): Promise<Verdict | undefined> {
    await this.#catchUp();
    const turn = this.#isDue() ? await this.#context.queue.enter({ signal: this.#stopper.signal }) : undefined;
    // The recorder hands the result to the policy, and the store saves the decision with its alert.
    const verdict = turn && this.#isDue() ? await this.#attempt(turn) : undefined;
    turn?.end();
    await this.#deliver(deliveryWaitMs);
    this.#markClosed();
    return verdict;
  }

  /** Ticks until it is stopped. Attempts never overlap, and a tick that came during one is due when it ends. */
  async run(): Promise<void> {
    const probe = new Probe(this.settings, () => {
      this.#store.log({ type: 'info', text: 'The login page answers again, so the next attempt comes early.' });
      this.#runEarly('early');
    });
    const unsubscribe = this.subscribe(() => {
      probe.follow(this.#store.state);
      this.wake();
    });
    while (!this.#stopper.signal.aborted) {
      this.#lastTurn = performance.now();
      await this.tick();
      await this.#sleep();
    }
    probe.stop();
    unsubscribe();
  }

  wake(): void {
    this.#wake();
  }

  /** Ends the attempt in progress, and starts no other. Alerts still go out. */
  stop(): void {
    this.#stopper.abort();
    this.wake();
    this.#store.changed();
  }

  /** Call once `run` or `tick` has returned. */
  async close(): Promise<void> {
    if (this.#stopper.signal.aborted && !this.#folder.lost.aborted) await this.#store.sender.settled(LAST_CALL);
    this.#markClosed();
    this.#store.sender.stop();
    this.#folder.close();
  }

  /** Whether this process has nothing more to do for it. */
  isOver(): boolean {
    return this.#folder.lost.aborted || (this.#context.mode !== 'stay' && !!this.#store.state.ended?.closed);
  }

  result(): WatchResult {
    const { gaveUp, saved } = this.#store;
    const lost = this.#folder.lost.reason as FolderHeldError | undefined;
    return { attempted: this.#attempted, deliveryFailed: gaveUp || this.#failedBefore, saved, lost };
  }

  /** Until the next attempt may start; Infinity when none will. */
  msUntilDue(): number {
    this.#followClock();
    return dueAt(this.#store.state, this.settings, this.#trigger) - this.#context.clock.now();
  }

  status(): WatchStatus {
    const running = this.#recorder?.running ?? null;
    return statusOf(this.#store.state, this.settings, {
      name: this.name,
      running,
      finishing: !!this.#recorder && !running,
    });
  }

  subscribe(listener: () => void): () => void {
    return this.#store.subscribe(listener);
  }

  healthy(): boolean {
    const { WATCH_EVERY, WATCH_TIMEOUT, HANDOFF_WAIT } = this.settings;
    // An attempt may hand over before the form, on it, and after it.
    const longestTurn = WATCH_EVERY + WATCH_TIMEOUT + 3 * HANDOFF_WAIT;
    return performance.now() - this.#lastTurn < longestTurn + MINUTE;
  }

  checkNow = () => this.#answer({ type: 'check' });
  pause = () => this.#answer({ type: 'pause' });
  resume = () => this.#answer({ type: 'resume' });
  trustPassword = () => this.#answer({ type: 'trust' });

  #answer(request: ControlRequest): ControlReply {
    this.#followClock();
    // Pausing or resuming drops an attempt that was asked for.
    const trigger = ({ check: 'user', trust: this.#trigger, pause: this.#regular, resume: this.#regular } as const)[
      request.type
    ];
    const context = { rules: this.settings, now: this.#context.clock.now(), attempting: !!this.#recorder, trigger };
    const { state, message } = control(this.#store.state, request, context);
    if (state) {
      this.#trigger = trigger;
      this.#store.commit({ state });
    }
    return { accepted: !!state, message };
  }

  /** Settles what an earlier process left unfinished, and sends the alerts that are owed. */
  async #catchUp(): Promise<void> {
    const store = this.#store;
    if (!this.#begun) {
      this.#begun = true;
      store.commit(recover(store.state, this.settings, this.#context.clock.now()));
      if (!store.state.ended) await this.#deliver(HEAD_START);
    }
    store.sender.wake();
  }

  #isDue(): boolean {
    return !this.#stopper.signal.aborted && this.msUntilDue() <= 0;
  }

  async #attempt(turn: Turn): Promise<Verdict | undefined> {
    const { clock, runAttempt, handoffLink } = this.#context;
    const { settings, flow } = this.#spec;
    const { signal } = this.#stopper;
    const store = this.#store;
    const recorder = new AttemptRecorder({
      store,
      rules: settings,
      clock,
      signal,
      handoffLink: () => handoffLink(this.name),
    });
    this.#recorder = recorder;
    this.#trigger = this.#regular;
    store.update({ inFlight: 'started', startedAt: clock.now() });
    const onEvent = (event: AttemptEvent) => {
      this.#followClock();
      recorder.onEvent(event);
      turn.setHandedOff(!!recorder.running?.handoff);
    };
    const attempt = await runAttempt({ settings, flow, onEvent, signal });
    this.#followClock();
    this.#recorder = undefined;
    return (this.#attempted = recorder.finish(attempt));
  }

  /** Until nothing is owed, the time is up, or the watch is stopped. */
  async #deliver(timeoutMs: number): Promise<void> {
    const { signal } = this.#stopper;
    if (timeoutMs === 0 || signal.aborted || undelivered(this.#store.state.outbox) === 0) return;
    await Promise.race([this.#store.sender.settled(timeoutMs), once(signal, 'abort')]);
  }

  /** Marks a finished watch as over once its alerts are settled, so that the next `watch` is a new one. */
  #markClosed(): void {
    const { ended, outbox } = this.#store.state;
    if (ended && !ended.closed && undelivered(outbox) === 0) this.#store.update({ ended: { ...ended, closed: true } });
  }

  /** Asks for the next attempt as soon as this trigger allows, and not at the next tick. */
  #runEarly(trigger: 'early' | 'user'): void {
    if (this.#trigger !== 'user') this.#trigger = trigger;
    this.#store.update({});
  }

  /** Until a tick or a change, or the end of a wait that falls between two ticks. */
  async #sleep(): Promise<void> {
    const wait = this.msUntilDue();
    if (this.#stopper.signal.aborted || wait <= 0) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (wait < this.settings.WATCH_EVERY) timer = setTimeout(resolve, wait);
    });
    clearTimeout(timer);
  }

  /** When someone sets the clock no time has passed, so the stored times move with it. */
  #followClock(): void {
    const change = this.#clockChange();
    if (change !== 0) this.#store.commit({ state: shiftTimes(this.#store.state, change) });
  }

  #nextAt(state: State): string | null {
    const { mode, clock } = this.#context;
    const due = dueAt(state, this.settings, this.#trigger);
    if (due === Infinity) return null;
    const expected = mode === 'tick' ? (state.startedAt ?? 0) + this.settings.WATCH_EVERY : 0;
    return new Date(Math.max(due, expected, clock.now())).toISOString();
  }
}
