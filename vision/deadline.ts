import { formatDuration, SECOND } from '../common/duration.js';
import { VisionError } from './vision-error.js';

const LONGEST_MS = 30 * SECOND;

/** The time that one question may take: at most half of what the caller has left, so that it can still conclude. */
export class Deadline {
  readonly signal: AbortSignal;
  readonly #ms: number;

  constructor(remainingMs: number) {
    this.#ms = Math.floor(Math.min(LONGEST_MS, remainingMs / 2));
    this.signal = AbortSignal.timeout(this.#ms);
  }

  /** A frozen page answers neither `evaluate` nor the DevTools protocol, and neither has a timeout of its own. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(new VisionError('unavailable', `No answer came within ${formatDuration(this.#ms)}.`));
      if (this.signal.aborted) giveUp();
      this.signal.addEventListener('abort', giveUp);
      void work.then(resolve, reject).finally(() => this.signal.removeEventListener('abort', giveUp));
    });
  }
}
