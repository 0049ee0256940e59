import { undelivered, type Outbox } from '../alerts/outbox.js';
import type { Attempt } from '../common/attempt.js';
import type { AttemptEvent } from '../common/events.js';
import type { Verdict } from '../common/verdict.js';
import { rejectionLimit, type Rules } from './rules.js';
import { attemptCount, type State } from './state.js';

/** The watch at one moment, for `status` and the status page. Its size does not grow with the watch's age. */
export interface Snapshot {
  site: string | null;
  finished: boolean;
  paused: boolean;
  verdict: Verdict | null;
  attempts: number;
  downSince: string | null;
  nextAt: string | null;
  undelivered: number;
  rejections: number;
  /** Whether rejections are retried like `down`, by setting or by the user's word. */
  passwordTrusted: boolean;
  /** Attempts by verdict since the watch began. */
  totals: Record<Verdict, number>;
  /** The latest attempts, oldest first. A report may have been pruned since. */
  history: (Attempt & { number: number })[];
  outbox: Outbox;
  running: RunningAttempt | null;
}

export interface RunningAttempt {
  number: number;
  startedAt: string;
  /** The step in progress has no duration yet. */
  steps: { name: string; durationMs?: number }[];
  handoff: Extract<AttemptEvent, { type: 'handoff-start' }> | null;
}

/** Whether a request was taken, and one sentence for the user on what happens next or why not. */
export interface ControlReply {
  accepted: boolean;
  message: string;
}

/** A running watch, as the status server sees it. */
export interface WatchControl {
  snapshot(): Snapshot;
  /** Calls the listener after every change of the snapshot, and gives the function that ends that. */
  subscribe(listener: () => void): () => void;
  /** False when the schedule has stalled. */
  healthy(): boolean;
  checkNow(): ControlReply;
  pause(): ControlReply;
  resume(): ControlReply;
  /** "My password is right, keep trying." */
  trustPassword(): ControlReply;
}

export function snapshotOf(state: State, rules: Rules, running: RunningAttempt | null = null): Snapshot {
  return {
    site: state.target.site,
    finished: state.ended !== null,
    paused: state.paused,
    verdict: state.ended?.verdict ?? state.history.at(-1)?.verdict ?? null,
    attempts: attemptCount(state),
    downSince: state.outage.downSince,
    nextAt: state.nextAt,
    undelivered: undelivered(state.outbox),
    rejections: state.account.rejections,
    passwordTrusted: rejectionLimit(state, rules) === null,
    totals: state.totals,
    history: state.history,
    outbox: state.outbox,
    running,
  };
}
