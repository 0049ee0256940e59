import { randomUUID } from 'node:crypto';
import { AlertSender } from '../../alerts/sender.js';
import type { Settings } from '../../common/settings/schema.js';
import type { LogEntry, Logger } from './logger.js';
import type { Decision } from '../policy/decision.js';
import type { State } from '../policy/state.js';

/** The state in memory. Each change is saved in one write with its alert, and only then delivered and shown. */
export class StateStore {
  readonly sender: AlertSender;
  state: State;
  /** Whether the disk has the latest state. */
  saved = true;
  /** Whether a delivery was given up while this process ran. */
  gaveUp = false;
  readonly #options: StateStoreOptions;
  readonly #listeners = new Set<() => void>();
  #heldBack: LogEntry[] | undefined;

  constructor(options: StateStoreOptions) {
    this.#options = options;
    this.state = options.state;
    this.sender = new AlertSender({
      settings: options.settings,
      read: () => this.state.outbox,
      write: (outbox) => this.update({ outbox }),
      onTry: (delivery) => {
        this.gaveUp ||= delivery.status === 'refused' || delivery.status === 'expired';
        this.log({ type: 'delivery', delivery });
      },
    });
  }

  commit({ state, alert: draft }: Decision): void {
    const now = new Date(this.#options.now());
    const alert = draft && { id: randomUUID(), ...draft, at: now.toISOString() };
    const outbox = alert ? this.sender.address(state.outbox, alert, now) : state.outbox;
    this.state = { ...state, outbox, nextAt: this.#options.nextAt(state) };
    this.saved = this.#options.save(this.state);
    if (alert) {
      this.log({ type: 'alert', alert });
      this.sender.wake();
    }
    this.changed();
  }

  update(change: Partial<State>): void {
    this.commit({ state: { ...this.state, ...change } });
  }

  log(entry: LogEntry): void {
    if (this.#heldBack) this.#heldBack.push(entry);
    else this.#options.log(entry);
  }

  /** Holds entries back until `logFirst`, so that an attempt's line comes before the alert that it caused. */
  holdLog(): void {
    this.#heldBack ??= [];
  }

  logFirst(entry: LogEntry): void {
    const entries = [entry, ...(this.#heldBack ?? [])];
    this.#heldBack = undefined;
    for (const one of entries) this.log(one);
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  changed(): void {
    for (const listener of this.#listeners) listener();
  }
}

interface StateStoreOptions {
  settings: Settings;
  state: State;
  save: (state: State) => boolean;
  log: Logger;
  now: () => number;
  nextAt: (state: State) => string | null;
}
