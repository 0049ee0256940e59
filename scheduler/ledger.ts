import { randomUUID } from 'node:crypto';
import { AlertSender } from '../alerts/sender.js';
import type { Settings } from '../common/settings/schema.js';
import type { Notice, Tell } from './notice.js';
import type { Decision } from './rules.js';
import type { State } from './state.js';

/** The state in memory. Each change is saved in one write with its alert, and only then delivered and shown. */
export class Ledger {
  readonly sender: AlertSender;
  state: State;
  /** Whether the disk has the latest state. */
  saved = true;
  /** Whether a delivery was given up while this process ran. */
  gaveUp = false;
  readonly #options: LedgerOptions;
  readonly #listeners = new Set<() => void>();
  #heldBack: Notice[] | undefined;

  constructor(options: LedgerOptions) {
    this.#options = options;
    this.state = options.state;
    this.sender = new AlertSender({
      settings: options.settings,
      read: () => this.state.outbox,
      write: (outbox) => this.update({ outbox }),
      onTry: (delivery) => {
        this.gaveUp ||= delivery.status === 'refused' || delivery.status === 'expired';
        this.tell({ type: 'delivery', delivery });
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
      this.tell({ type: 'alert', alert });
      this.sender.wake();
    }
    this.changed();
  }

  update(change: Partial<State>): void {
    this.commit({ state: { ...this.state, ...change } });
  }

  tell(notice: Notice): void {
    if (this.#heldBack) this.#heldBack.push(notice);
    else this.#options.tell(notice);
  }

  /** Holds notices back until `showFirst`, so that an attempt's line comes before the alert that it caused. */
  holdNotices(): void {
    this.#heldBack ??= [];
  }

  showFirst(notice: Notice): void {
    const notices = [notice, ...(this.#heldBack ?? [])];
    this.#heldBack = undefined;
    for (const one of notices) this.tell(one);
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  changed(): void {
    for (const listener of this.#listeners) listener();
  }
}

interface LedgerOptions {
  settings: Settings;
  state: State;
  save: (state: State) => boolean;
  tell: Tell;
  now: () => number;
  nextAt: (state: State) => string | null;
}
