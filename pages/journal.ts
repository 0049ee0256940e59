import { test } from '@playwright/test';
import type { Result } from '../common/attempt.js';
import type { AttemptEvent } from '../common/events.js';
import type { Outcome } from '../common/verdict.js';

/** The running attempt's record and clock, shared by the page objects. */
export class Journal {
  reached: Result['reached'] = 'nothing';
  submitted = false;
  /** The latest conclusion of a page object. */
  outcome: Outcome | undefined;
  readonly hints: string[] = [];
  readonly #emit: (event: AttemptEvent) => void;
  #deadline: number;

  constructor(emit: (event: AttemptEvent) => void, budgetMs: number) {
    this.#emit = emit;
    this.#deadline = performance.now() + budgetMs;
  }

  /** Time left to reach a verdict. Never 0, which Playwright reads as "no timeout". */
  remainingMs(atMost = Infinity): number {
    return Math.max(1, Math.floor(Math.min(atMost, this.#deadline - performance.now())));
  }

  get outOfTime(): boolean {
    return performance.now() >= this.#deadline;
  }

  /** Ends the flow with a verdict other than `up`. */
  fail(outcome: Outcome): never {
    this.outcome = outcome;
    throw new VerdictError(outcome);
  }

  hint(text: string): void {
    if (!this.hints.includes(text)) this.hints.push(text);
  }

  /** Call just before the password goes out, so that the watch knows of it even if this process dies. */
  submitting(): void {
    if (!this.submitted) this.#emit({ type: 'submitting' });
    this.submitted = true;
  }

  /** Tells the user that the browser waits for them, and stops the attempt's clock while `wait` runs. */
  async handOff(
    request: { reason: string; message: string; waitMs: number },
    wait: () => Promise<boolean>,
  ): Promise<boolean> {
    const info = test.info();
    const { timeout } = info;
    const started = performance.now();
    const deadline = this.#deadline;
    this.#deadline += request.waitMs;
    info.setTimeout(timeout + request.waitMs);
    this.#emit({ type: 'handoff-start', ...request, display: process.env.DISPLAY, xauthority: process.env.XAUTHORITY });
    let cleared = false;
    try {
      return (cleared = await wait());
    } finally {
      const waited = Math.ceil(performance.now() - started);
      this.#deadline = deadline + waited;
      info.setTimeout(timeout + waited);
      this.#emit({ type: 'handoff-end', cleared });
    }
  }
}

export class VerdictError extends Error {
  override name = 'VerdictError';

  constructor(readonly outcome: Outcome) {
    super(`${outcome.verdict} (${outcome.reason}): ${outcome.message}`);
  }
}
