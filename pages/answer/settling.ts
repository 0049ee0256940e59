import { HOLD, type Reading } from './evidence.js';

/** Tells when a reading has stood long enough to be final. */
export class Settling {
  #key = '';
  #since = 0;

  /** How long the latest reading has stood. */
  heldMs(now = performance.now()): number {
    return now - this.#since;
  }

  /** Feed it every reading in turn. None is final at first sight, since one look may straddle a navigation. */
  isFinal(reading: Reading, url: string, quietMs: number, now = performance.now()): boolean {
    // The wait for the visitor counts towards the hold of the `up` that it may bring.
    const key = `${reading.wants === 'visitor' ? 'private-content' : reading.outcome.reason} ${url.replace(/[?#].*/, '')}`;
    if (key !== this.#key) {
      this.#key = key;
      this.#since = now;
      return false;
    }
    const { holdMs } = reading;
    // A page that polls is never quiet.
    const patience = holdMs > HOLD.moment ? 6000 : 2000;
    return this.heldMs(now) >= (quietMs > holdMs ? holdMs : holdMs + patience);
  }

  restart(): void {
    this.#key = '';
  }
}
