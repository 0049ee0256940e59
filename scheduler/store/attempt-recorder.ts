import type { Attempt, Result } from '../../common/attempt.js';
import type { AttemptEvent } from '../../common/events.js';
import { challengePassed, onHandoff } from '../policy/challenges.js';
import type { Clock } from '../../system/clock.js';
import type { StateStore } from './state-store.js';
import { afterInterruption } from '../policy/restart.js';
import { decide } from '../policy/decide.js';
import type { Rules } from '../policy/decision.js';
import type { RunningAttempt } from '../policy/status.js';
import { attemptCount } from '../policy/state.js';
import { withoutUrlSecrets } from './target.js';

type Step = RunningAttempt['steps'][number];

interface RecorderOptions {
  store: StateStore;
  rules: Rules;
  clock: Clock;
  signal: AbortSignal;
  handoffLink: () => string | undefined;
}

/** Writes one attempt into the store while it runs, so that a crash at any point loses nothing that matters. */
export class AttemptRecorder {
  /** Null once the attempt has its result, though its process may still be writing the report. */
  running: RunningAttempt | null;
  readonly #options: RecorderOptions;
  readonly #began = performance.now();

  constructor(options: RecorderOptions) {
    this.#options = options;
    const startedAt = new Date(options.clock.now()).toISOString();
    this.running = { number: attemptCount(options.store.state) + 1, startedAt, steps: [], handoff: null };
  }

  onEvent(event: AttemptEvent): void {
    const { store, rules, clock, handoffLink } = this.#options;
    const { running } = this;
    if (!running) return;
    switch (event.type) {
      case 'step':
        this.running = { ...running, steps: withStep(running.steps, event) };
        if (isDone(event) && store.state.inFlight === 'started') store.update({ inFlight: 'on-page' });
        else store.changed();
        break;
      case 'submitting':
        store.update({ inFlight: 'submitted', passwordAt: clock.now() });
        break;
      case 'handoff-start':
        this.running = { ...running, handoff: event };
        // The status server has a link only once it has heard of the hand-off.
        store.changed();
        store.commit(onHandoff(store.state, withCleanMessage(event), handoffLink(), rules, clock.now()));
        break;
      case 'handoff-end':
        this.running = { ...running, handoff: null };
        store.commit({ state: event.ending === 'passed' ? challengePassed(store.state) : store.state });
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
    const { store, rules, clock } = this.#options;
    if (this.running) this.#conclude(attempt);
    if (this.running) {
      this.running = null;
      const submitted = attempt.submitted || store.state.inFlight === 'submitted';
      store.commit(afterInterruption(store.state, submitted, rules, clock.now()));
      return undefined;
    }
    const history = [...store.state.history];
    const recorded = history.pop();
    if (!recorded) return undefined;
    const { durationMs, steps, reportDir, hints } = clean(attempt);
    const { number, ...whole } = { ...recorded, durationMs, steps, reportDir, hints };
    store.update({ history: [...history, { ...whole, number }] });
    store.logFirst({ type: 'attempt', number, attempt: whole, nextAt: store.state.nextAt });
    return whole.verdict;
  }

  #conclude(attempt: Attempt): void {
    const { store, rules, clock, signal } = this.#options;
    // Stopping the watch closes the browser under the flow, and that failure says nothing about the site.
    if (signal.aborted && attempt.verdict !== 'up' && attempt.verdict !== 'rejected') return;
    this.running = null;
    store.holdLog();
    const submitted = attempt.submitted || store.state.inFlight === 'submitted';
    store.commit(decide(store.state, clean({ ...attempt, submitted }), rules, clock.now()));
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
