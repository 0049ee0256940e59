import { test } from '@playwright/test';
import type { Result } from '../common/attempt.js';
import type { AttemptEvent } from '../common/events.js';
import { describeOutcome, type Outcome } from '../common/verdict.js';
import { within } from '../common/wait.js';

/** The running attempt's record and clock, shared by the page objects. */
export class Journal {
  reached: Result['reached'] = 'nothing';
  submitted = false;
  /** The latest conclusion of a page object. */
  outcome: Outcome | undefined;
  readonly hints: string[] = [];
  readonly #emit: (event: AttemptEvent) => void;
  #deadline: number;
  #aborted: Outcome | undefined;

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

  /** Gives undefined once the time is up, however long a hand-off has put that back. */
  async inTime<T>(work: Promise<T>, graceMs = 0): Promise<T | undefined> {
    const done = work.then((value) => ({ value }));
    for (;;) {
      const left = this.#deadline + graceMs - performance.now();
      const finished = await within(Math.max(0, Math.min(left, 250)), done);
      if (this.#aborted) this.fail(this.#aborted);
      if (finished ?? left <= 0) return finished?.value;
    }
  }

  /** Ends the flow from outside it: the step that is running fails with this verdict. */
  abort(outcome: Outcome): void {
    this.#aborted ??= outcome;
    this.#deadline = performance.now();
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
    // Work that was abandoned at the deadline must not send a password after the verdict.
    if (this.outOfTime)
      this.fail({ verdict: 'down', reason: 'timeout', message: 'The time was up before the form could be sent' });
    this.sent();
  }

  /** Records that credentials have gone out. */
  sent(): void {
    if (!this.submitted) this.#emit({ type: 'submitting' });
    this.submitted = true;
  }

  /** Announces the attempt's result. `clean` makes a hint fit to leave this process. */
  close(outcome: Outcome, clean: (text: string) => string): Result {
    const result = { ...outcome, submitted: this.submitted, reached: this.reached, hints: this.hints.map(clean) };
    this.#deadline = -Infinity;
    this.#emit({ type: 'result', result });
    return result;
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
    this.#emit({
      type: 'handoff-start',
      subject: 'check',
      ...request,
      display: process.env.DISPLAY,
      xauthority: process.env.XAUTHORITY,
    });
    let cleared = false;
    try {
      return (cleared = await wait());
    } finally {
      const waited = Math.ceil(performance.now() - started);
      this.#deadline = deadline + waited;
      info.setTimeout(timeout + waited);
      this.#emit({ type: 'handoff-end', ending: cleared ? 'passed' : 'timed-out' });
    }
  }
}

export class VerdictError extends Error {
  override name = 'VerdictError';

  constructor(readonly outcome: Outcome) {
    super(describeOutcome(outcome));
  }
}
