import { undelivered } from '../alerts/outbox.js';
import { formatDuration, MINUTE } from '../common/duration.js';
import type { Engine } from './engine.js';
import { Probe } from './probe.js';
import { trust } from './rejections.js';
import type { ControlReply, Snapshot, WatchControl } from './snapshot.js';
import { startTicker } from './ticker.js';
import { dueAt } from './timing.js';

const OVER = 'This watch is over. To start another, stop it, run "loginwatch reset" and start it again.';

/** The engine on a schedule, with the controls of the status page. */
export class Watch implements WatchControl {
  readonly #engine: Engine;
  #wake: () => void = () => undefined;
  #lastTurn = performance.now();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Until the watch has ended and its alerts are settled (never, with `stay`), or the engine's signal aborts. */
  async run(): Promise<void> {
    const engine = this.#engine;
    const { settings, signal, mode, tell } = engine.options;
    const probe = new Probe(settings, () => {
      tell({ type: 'info', text: 'The login page answers again, so the next attempt comes early.' });
      engine.hasten('early');
    });
    const stopTicker = startTicker(settings.WATCH_EVERY, () => {
      void engine.heartbeat();
      this.#wake();
    });
    const unsubscribe = this.subscribe(() => {
      probe.follow(engine.ledger.state);
      this.#wake();
    });
    signal.addEventListener('abort', () => this.#wake());
    const firstBeat = engine.heartbeat();
    try {
      // One loop, so attempts never overlap; and a tick that came during an attempt is due when it ends.
      while (!signal.aborted) {
        this.#lastTurn = performance.now();
        await engine.tick();
        const { state } = engine.ledger;
        if (state.ended && undelivered(state.outbox) === 0) {
          engine.close();
          if (mode !== 'stay') break;
        }
        await this.#sleep();
      }
      await firstBeat;
    } finally {
      probe.stop();
      stopTicker();
      unsubscribe();
    }
  }

  snapshot(): Snapshot {
    return this.#engine.snapshot();
  }

  subscribe(listener: () => void): () => void {
    return this.#engine.ledger.subscribe(listener);
  }

  healthy(): boolean {
    const { WATCH_EVERY, WATCH_TIMEOUT, HANDOFF_WAIT } = this.#engine.options.settings;
    // An attempt may hand over before the form, on it, and after it.
    const longestTurn = WATCH_EVERY + WATCH_TIMEOUT + 3 * HANDOFF_WAIT;
    return performance.now() - this.#lastTurn < longestTurn + MINUTE;
  }

  checkNow(): ControlReply {
    const { state } = this.#engine.ledger;
    if (state.ended) return refuse(OVER);
    if (this.#engine.attempting) return refuse('An attempt is running now.');
    const wait = this.#engine.msUntilDue('user');
    const { settings, clock } = this.#engine.options;
    if (dueAt({ ...state, passwordAt: null }, settings, 'user') > clock.now()) {
      const why = state.hold?.cause === 'rejected' ? 'The site rejected the last login' : 'The site asked for a pause';
      return refuse(`${why}, so the next attempt has to wait ${formatDuration(wait)}.`);
    }
    this.#engine.hasten('user');
    return accept(
      wait > 0 ? `A password has just gone out, so it checks in ${formatDuration(wait)}.` : 'Checking now.',
    );
  }

  pause(): ControlReply {
    if (this.#engine.ledger.state.ended) return refuse(OVER);
    this.#engine.setPaused(true);
    return accept(
      this.#engine.attempting ? 'Pausing after this attempt.' : 'Paused. No login is tried until you resume.',
    );
  }

  resume(): ControlReply {
    const { ended, paused } = this.#engine.ledger.state;
    if (ended) return refuse(OVER);
    if (!paused) return refuse('The watch is not paused.');
    this.#engine.setPaused(false);
    return accept(`Resumed. ${this.#whenNext()}`);
  }

  trustPassword(): ControlReply {
    const { ledger } = this.#engine;
    const { ended, account } = ledger.state;
    if (ended?.locked) return refuse(`The site says that the account is locked. Unlock it first. ${OVER}`);
    if (ended && ended.verdict !== 'rejected') return refuse(OVER);
    if (account.rejections === 0) return refuse('No login has been rejected.');
    ledger.commit({ state: trust(ledger.state) });
    return accept(`Until login works, a rejection is retried like an outage. ${this.#whenNext()}`);
  }

  #whenNext(): string {
    const wait = this.#engine.msUntilDue();
    if (wait === Infinity) return 'The watch is paused.';
    return wait > 0 ? `The next attempt is in ${formatDuration(wait)}.` : 'Checking now.';
  }

  /** Until a tick or a change, or the end of a wait that falls between two ticks. */
  async #sleep(): Promise<void> {
    const { signal, settings } = this.#engine.options;
    const wait = this.#engine.msUntilDue();
    if (signal.aborted || wait <= 0) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (wait < settings.WATCH_EVERY) timer = setTimeout(resolve, wait);
    });
    clearTimeout(timer);
  }
}

function accept(message: string): ControlReply {
  return { accepted: true, message };
}

function refuse(message: string): ControlReply {
  return { accepted: false, message };
}
