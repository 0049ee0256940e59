import { undelivered, type Outbox } from '../../alerts/outbox.js';
import type { Attempt } from '../../common/attempt.js';
import type { AttemptEvent } from '../../common/events.js';
import type { Verdict } from '../../common/verdict.js';
import { rejectionLimit, type Rules } from './decision.js';
import { attemptCount, type State } from './state.js';

/** The watch at one moment, for `status` and the status page. Its size does not grow with the watch's age. */
export interface WatchStatus {
  name: string;
  site: string | null;
  /** LOGIN_URL without its secrets. */
  url: string;
  finished: boolean;
  /** Why it finished, in the last alert's words. */
  ending: { verdict: Verdict; text: string } | null;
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
  /** The latest attempt has its result, and its report is still being written. */
  finishing: boolean;
}

export interface RunningAttempt {
  number: number;
  startedAt: string;
  /** The step in progress has no duration yet. */
  steps: { name: string; durationMs?: number }[];
  handoff: Extract<AttemptEvent, { type: 'handoff-start' }> | null;
}

/** What only the process that runs the watch knows. */
export type Activity = Pick<WatchStatus, 'name' | 'running' | 'finishing'>;

export function statusOf(state: State, rules: Rules, activity: Partial<Activity> = {}): WatchStatus {
  return {
    name: state.target.site,
    site: state.target.site,
    url: state.target.page,
    ending: state.ended && { verdict: state.ended.verdict, text: state.ended.text },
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
    running: null,
    finishing: false,
    ...activity,
  };
}
