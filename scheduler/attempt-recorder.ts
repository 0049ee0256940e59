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

type Step = RunningAttempt['steps'][number];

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
      case 'step':
        this.running = { ...running, steps: withStep(running.steps, event) };
        if (isDone(event) && ledger.state.inFlight === 'started') ledger.update({ inFlight: 'on-page' });
        else ledger.changed();
        break;
      case 'submitting':
        ledger.update({ inFlight: 'submitted', passwordAt: clock.now() });
        break;
      case 'handoff-start':
        this.running = { ...running, handoff: event };
        // The status server has a link only once it has heard of the hand-off.
        ledger.changed();
        ledger.commit(onHandoff(ledger.state, withCleanMessage(event), handoffLink(), rules, clock.now()));
        break;
      case 'handoff-end':
        this.running = { ...running, handoff: null };
        ledger.commit({ state: event.ending === 'passed' ? challengePassed(ledger.state) : ledger.state });
        break;
      case 'result': {
        const durationMs = Math.round(performance.now() - this.#began);
        const steps = running.steps.filter(isDone);
        this.#conclude({ ...event.result, startedAt: running.startedAt, durationMs, steps, reportDir: null });
      }
    }
  }

  /** Call with what the runner gave at the end. A result that came earlier stands, and gains its report. */
  finish(attempt: Attempt): Attempt['verdict'] | undefined {
    const { ledger, rules, clock } = this.#options;
    if (this.running) this.#conclude(attempt);
    if (this.running) {
      this.running = null;
      const submitted = attempt.submitted || ledger.state.inFlight === 'submitted';
      ledger.commit(afterInterruption(ledger.state, submitted, rules, clock.now()));
      return undefined;
    }
    const history = [...ledger.state.history];
    const recorded = history.pop();
    if (!recorded) return undefined;
    const { durationMs, steps, reportDir, hints } = clean(attempt);
    const { number, ...whole } = { ...recorded, durationMs, steps, reportDir, hints };
    ledger.update({ history: [...history, { ...whole, number }] });
    ledger.showFirst({ type: 'attempt', number, attempt: whole, nextAt: ledger.state.nextAt });
    return whole.verdict;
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

function isDone(step: Step): step is Required<Step> {
  return step.durationMs !== undefined;
}

/** A step is announced twice, and its end takes the place of its start. */
function withStep(steps: Step[], { name, durationMs }: Step): Step[] {
  const step = { name, durationMs };
  const open = isDone(step) ? steps.findLastIndex((other) => other.name === name && !isDone(other)) : -1;
  return open < 0 ? [...steps, step] : steps.with(open, step);
}

/** The runner has taken out the secrets that it knows. A URL's query may hold one that it does not. */
function clean(attempt: Attempt): Attempt {
  const steps = attempt.steps.map((step) => ({ ...step, name: withoutUrlSecrets(step.name) }));
  return { ...withCleanMessage(attempt), steps, hints: attempt.hints.map(withoutUrlSecrets) };
}

function withCleanMessage<Said extends Pick<Result, 'message'>>(said: Said): Said {
  return { ...said, message: withoutUrlSecrets(said.message) };
}
