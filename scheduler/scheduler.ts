import { pingHeartbeat } from '../alerts/heartbeat.js';
import { SECOND } from '../common/duration.js';
import { systemClock } from '../system/clock.js';
import { runAttempt } from './attempt/run.js';
import type { WatchSet } from './control.js';
import { startCron } from './cron.js';
import { Queue } from './queue.js';
import { openFolder } from './store/folder.js';
import type { Logger } from './store/logger.js';
import { Watch, type WatchContext, type WatchSpec } from './watch.js';

/** How long `tick` waits for its alerts: five quick tries, or one slow one. The next tick does the rest. */
const DELIVERY_WAIT = 18 * SECOND;

export type SchedulerOptions = Pick<WatchContext, 'mode' | 'log'> &
  Partial<Pick<WatchContext, 'clock' | 'runAttempt'>> & {
    /** Browsers at once. */
    concurrency?: number;
  };

/** The watches of one process, on one queue. */
export class Scheduler implements WatchSet {
  readonly #context: WatchContext;
  readonly #watches = new Map<string, Watch>();
  readonly #loops = new Map<Watch, Promise<void>>();
  /** The function that stops each cron task, by its interval. */
  readonly #tasks = new Map<number, () => void>();
  readonly #problems = new Map<string, string>();
  readonly #listeners = new Set<(name: string) => void>();
  readonly #failingHeartbeats = new Set<string>();
  readonly #stopper = new AbortController();
  #running: { handoffLink?: WatchContext['handoffLink']; end: () => void; fail: (error: unknown) => void } | undefined;

  constructor({ concurrency = 1, ...options }: SchedulerOptions) {
    const handoffLink = (name: string) => this.#running?.handoffLink?.(name);
    this.#context = { clock: systemClock, runAttempt, ...options, queue: new Queue(concurrency), handoffLink };
  }

  /** Adds a watch, also while running. Throws FolderHeldError or UsageError if its folder cannot be had. */
  async set(spec: WatchSpec): Promise<Watch> {
    const log: Logger = (entry) => this.#context.log({ ...entry, watch: spec.name });
    const folder = await openFolder(spec.settings.WATCH_DIR, log);
    const watch = await Watch.open(spec, folder, { ...this.#context, log });
    this.#watches.set(spec.name, watch);
    watch.subscribe(() => this.#changed(spec.name));
    if (this.#stopper.signal.aborted) watch.stop();
    if (this.#running) this.#start(watch);
    this.#changed(spec.name);
    return watch;
  }

  /** Ends its attempt and frees its folder, which stays as it is. */
  async remove(name: string): Promise<void> {
    const watch = this.#watches.get(name);
    this.#watches.delete(name);
    this.setProblem(name, undefined);
    if (!watch) return;
    watch.stop();
    await this.#loops.get(watch);
    this.#loops.delete(watch);
    await watch.close();
  }

  /** Shows on the status page that a login's settings cannot be used. */
  setProblem(name: string, problem: string | undefined): void {
    if (problem === undefined) this.#problems.delete(name);
    else this.#problems.set(name, problem);
    this.#changed(name);
  }

  /** Until every watch has ended and its alerts are settled (never, with `stay`), or `stop` is called. */
  async run({ handoffLink }: Partial<Pick<WatchContext, 'handoffLink'>> = {}): Promise<void> {
    const firstBeats = this.#heartbeats(this.list());
    try {
      await new Promise<void>((end, fail) => {
        this.#running = { handoffLink, end, fail };
        for (const watch of this.list()) this.#start(watch);
        this.#endIfOver();
      });
    } finally {
      this.#running = undefined;
      for (const stopTask of this.#tasks.values()) stopTask();
      for (const watch of this.list()) watch.stop();
      await Promise.all([firstBeats, ...this.#loops.values()]);
    }
  }

  /** One step of every watch, for an outside scheduler. */
  async tick(): Promise<void> {
    await Promise.all([this.#heartbeats(this.list()), ...this.list().map((watch) => watch.tick(DELIVERY_WAIT))]);
  }

  /** Ends the attempts in progress, and makes `run` or `tick` return. */
  stop(): void {
    this.#stopper.abort();
    for (const watch of this.list()) watch.stop();
    this.#endIfOver();
  }

  /** Gives alerts that are on their way a moment, and frees the folders. */
  async close(): Promise<void> {
    await Promise.all(this.list().map((watch) => watch.close()));
  }

  list(): Watch[] {
    return [...this.#watches.values()];
  }

  get(name: string): Watch | undefined {
    return this.#watches.get(name);
  }

  problems(): { name: string; problem: string }[] {
    return [...this.#problems].map(([name, problem]) => ({ name, problem }));
  }

  subscribe(listener: (name: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  healthy(): boolean {
    return this.list().every((watch) => watch.healthy());
  }

  behindMs(): number {
    return this.#context.queue.longestWaitMs();
  }

  #start(watch: Watch): void {
    const every = watch.settings.WATCH_EVERY;
    if (!this.#tasks.has(every))
      this.#tasks.set(
        every,
        startCron(every, () => this.#onCron(every)),
      );
    this.#loops.set(watch, watch.run().catch(this.#running?.fail));
  }

  #onCron(every: number): void {
    const watches = this.list().filter(({ settings }) => settings.WATCH_EVERY === every);
    void this.#heartbeats(watches);
    for (const watch of watches) watch.wake();
  }

  #changed(name: string): void {
    for (const listener of this.#listeners) listener(name);
    this.#endIfOver();
  }

  #endIfOver(): void {
    const allOver = this.#watches.size > 0 && this.list().every((watch) => watch.isOver());
    if (allOver || this.#stopper.signal.aborted) this.#running?.end();
  }

  /** One ping an address, however many watches share it. */
  async #heartbeats(watches: Watch[]): Promise<void> {
    const { signal } = this.#stopper;
    const addresses = new Map(watches.map(({ settings }) => [settings.HEARTBEAT_URL, settings.variables]));
    const pings = [...addresses].map(async ([url, env]) => {
      if (!url) return;
      const problem = await pingHeartbeat(url, { env, signal });
      if (!problem) this.#failingHeartbeats.delete(url);
      if (!problem || signal.aborted || this.#failingHeartbeats.has(url)) return;
      this.#failingHeartbeats.add(url);
      this.#context.log({ type: 'warning', text: `HEARTBEAT_URL was not reached: ${problem}.` });
    });
    await Promise.all(pings);
  }
}
