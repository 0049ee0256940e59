import type { Attempt, Result } from '../common/attempt.js';
import type { AttemptEvent } from '../common/events.js';
import { challengePassed, onHandoff } from './challenges.js';
import type { Clock } from './clock.js';
import type { Ledger } from './ledger.js';
import { afterInterruption } from './opening.js';
import { decide } from './policy.js';
import type { Rules } from './rules.js';
import type { RunningAttempt } from './snapshot.js';
import { attemptCount } from './state.js';
import { withoutUrlSecrets } from './target.js';

interface RecorderOptions {
  ledger: Ledger;
  rules: Rules;
  clock: Clock;
  signal: AbortSignal;
  handoffLink: () => string | undefined;
}

/** Writes one attempt into the ledger while it runs, so that a crash at any point loses nothing that matters. */
export class AttemptRecorder {
  /** Null once the attempt has its result, though its process may still be writing the report. */
  running: RunningAttempt | null;
  readonly #options: RecorderOptions;
  readonly #began = performance.now();

  constructor(options: RecorderOptions) {
    this.#options = options;
    const startedAt = new Date(options.clock.now()).toISOString();
    this.running = { number: attemptCount(options.ledger.state) + 1, startedAt, steps: [], handoff: null };
  }

  onEvent(event: AttemptEvent): void {
    const { ledger, rules, clock, handoffLink } = this.#options;
    const { running } = this;
    if (!running) return;
    switch (event.type) {
      case 'step': {
        const { name, durationMs } = event;
        const open = running.steps.findLast((step) => step.name === name && step.durationMs === undefined);
        const steps =
          open && durationMs !== undefined
            ? running.steps.map((step) => (step === open ? { name, durationMs } : step))
            : [...running.steps, { name, durationMs }];
        this.running = { ...running, steps };
        if (durationMs !== undefined && ledger.state.inFlight === 'started') ledger.update({ inFlight: 'on-page' });
        return ledger.changed();
      }
      case 'submitting':
        return ledger.update({ inFlight: 'submitted', passwordAt: clock.now() });
      case 'handoff-start': {
        this.running = { ...running, handoff: event };
        ledger.changed();
        return ledger.commit(onHandoff(ledger.state, withCleanMessage(event), handoffLink(), rules, clock.now()));
      }
      case 'handoff-end':
        this.running = { ...running, handoff: null };
        return event.cleared ? ledger.commit({ state: challengePassed(ledger.state) }) : ledger.changed();
      case 'result': {
        const steps = running.steps.flatMap(({ name, durationMs }) =>
          durationMs === undefined ? [] : [{ name, durationMs }],
        );
        const durationMs = Math.round(performance.now() - this.#began);
        return this.#conclude({ ...event.result, startedAt: running.startedAt, durationMs, steps, reportDir: null });
      }
    }
  }

  /** Call with what the runner gave at the end. A result that came earlier stands, and gains its report. */
  finish(attempt: Attempt): void {
    const { ledger, rules, clock } = this.#options;
    if (this.running) this.#conclude(attempt);
    if (this.running) {
      this.running = null;
      const submitted = attempt.submitted || ledger.state.inFlight === 'submitted';
      return ledger.commit(afterInterruption(ledger.state, submitted, rules, clock.now()));
    }
    const history = [...ledger.state.history];
    const recorded = history.pop();
    if (!recorded) return;
    const { durationMs, steps, reportDir, hints } = clean(attempt);
    const { number, ...whole } = { ...recorded, durationMs, steps, reportDir, hints };
    ledger.update({ history: [...history, { ...whole, number }] });
    ledger.showFirst({ type: 'attempt', number, attempt: whole, nextAt: ledger.state.nextAt });
  }

  #conclude(attempt: Attempt): void {
    const { ledger, rules, clock, signal } = this.#options;
    // Stopping the watch closes the browser under the flow, and that failure says nothing about the site.
    if (signal.aborted && attempt.verdict !== 'up' && attempt.verdict !== 'rejected') return;
    this.running = null;
    ledger.holdNotices();
    const submitted = attempt.submitted || ledger.state.inFlight === 'submitted';
    ledger.commit(decide(ledger.state, clean({ ...attempt, submitted }), rules, clock.now()));
  }
}

/** The runner has taken out the secrets that it knows. A URL's query may hold one that it does not. */
function clean(attempt: Attempt): Attempt {
  const steps = attempt.steps.map((step) => ({ ...step, name: withoutUrlSecrets(step.name) }));
  return { ...withCleanMessage(attempt), steps, hints: attempt.hints.map(withoutUrlSecrets) };
}

function withCleanMessage<Said extends Pick<Result, 'message'>>(said: Said): Said {
  return { ...said, message: withoutUrlSecrets(said.message) };
}
