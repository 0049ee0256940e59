import { formatDuration } from '../../common/duration.js';
import { passwordResultOf } from './password-result.js';
import type { Rules } from './decision.js';
import { cleared, isLocked, rejectionCount } from './guard.js';
import { released } from './restart.js';
import type { State } from './state.js';
import { dueAt } from './timing.js';

const OVER = 'This watch is over. To start another, stop it, run "loginwatch reset" and start it again.';
const LOCKED = 'The site says that the account is locked. Unlock it first';

/**
 * What a user can ask of a watch. `trust` is "my password is right, keep trying". `handoff` alerts the hand-off in
 * progress again, or brings an attempt that will alert its own. A pause that is `lasting` holds through any restart.
 */
export type ControlRequest =
  | { type: 'check' | 'handoff' | 'resume' | 'trust' | 'distrust' }
  | { type: 'pause'; forMs?: number; lasting?: boolean };

/** Whether a request was taken, and one sentence for the user on what happens next or why not. */
export interface ControlReply {
  accepted: boolean;
  message: string;
}

export interface ControlContext {
  rules: Rules;
  now: number;
  attempting: boolean;
  /** One sentence on the attempt that follows from a state. */
  whenNext: (state: State) => string;
}

/** The reply, with the next state if the request is taken. */
interface ControlResult {
  state?: State;
  message: string;
}

export function control(state: State, request: ControlRequest, context: ControlContext): ControlResult {
  if (request.type === 'trust') return trust(state, context);
  if (state.ended) return { message: OVER };
  switch (request.type) {
    case 'distrust':
      return distrust(state, context);
    case 'pause':
      return pause(state, request, context);
    case 'resume':
      return resume(state, context);
    case 'check':
      return check(state, context);
    case 'handoff':
      return handoff(state, context);
  }
}

/** What lifts a hold. */
export function holdAdvice({ cause }: NonNullable<State['held']>): string {
  if (cause === 'locked') return `${LOCKED}, then resume the watch.`;
  if (cause === 'demand')
    return 'The site asks for something that only you can do. Sign in yourself, then resume the watch.';
  return 'No more passwords are sent, to protect the account. Correct the password, or trust it ("loginwatch trust").';
}

/** "My password is right, keep trying." */
function trust(state: State, context: ControlContext): ControlResult {
  const { ended, held, account } = state;
  if (ended && (ended.verdict !== 'rejected' || ended.locked))
    return { message: ended.locked ? `${LOCKED}. ${OVER}` : OVER };
  if (held?.cause === 'demand') return resume(state, context);
  if (isLocked(state)) return { message: `${LOCKED}, then resume the watch.` };
  if (context.rules.WATCH_MAX_REJECTIONS === 'off')
    return { message: 'WATCH_MAX_REJECTIONS is off, so the password is trusted already.' };
  const last = state.history.at(-1);
  const doubted =
    rejectionCount(state) > 0 || (last && last.verdict !== 'challenged' && passwordResultOf(last) === 'doubtful');
  if (!doubted) return { message: 'No login has been rejected.' };
  const next = { ...released(state), account: { ...account, trusted: true } };
  return {
    state: next,
    message: `Until login works, a rejection is retried like an outage. ${context.whenNext(next)}`,
  };
}

function distrust(state: State, { rules }: ControlContext): ControlResult {
  if (!state.account.trusted) return { message: 'The password has not been marked as right.' };
  const next = { ...state, account: { ...state.account, trusted: false } };
  const limit = rules.WATCH_MAX_REJECTIONS;
  if (limit === 'off' || rejectionCount(next) < limit) return { state: next, message: 'Rejections count again.' };
  // A hold and not an end, so that the page stays and the choice can be made again.
  const text = holdAdvice({ cause: 'doubtful', text: '' });
  return { state: { ...next, held: { cause: 'doubtful', text } }, message: `Rejections count again. ${text}` };
}

function pause(
  state: State,
  { forMs, lasting }: { forMs?: number; lasting?: boolean },
  context: ControlContext,
): ControlResult {
  const paused = { until: forMs ? context.now + forMs : null, lasting: !!(lasting ?? forMs) };
  const length = forMs ? `for ${formatDuration(forMs)}` : 'until you resume';
  const message = `${context.attempting ? 'Pausing after this attempt' : 'Paused'}. No login is tried ${length}.`;
  return { state: { ...state, paused }, message };
}

function resume(state: State, { now, whenNext }: ControlContext): ControlResult {
  const { held, paused } = state;
  const lifts = held?.cause === 'demand' || held?.cause === 'locked';
  if (!paused && !lifts) return { message: held ? holdAdvice(held) : 'The watch is not paused.' };
  // Unlocking an account also resets the site's own count.
  const lifted = lifts ? released(held.cause === 'locked' ? cleared(state, now) : state) : state;
  const next = { ...lifted, paused: null };
  return { state: next, message: `Resumed. ${next.held ? holdAdvice(next.held) : whenNext(next)}` };
}

function check(state: State, { rules, now, attempting }: ControlContext): ControlResult {
  if (state.held) return { message: holdAdvice(state.held) };
  if (attempting) return { message: 'An attempt is running now.' };
  const wait = dueAt(state, rules, 'user') - now;
  if (dueAt({ ...state, passwordAt: null }, rules, 'user') > now) {
    const why = state.backOff?.cause === 'rejected' ? 'The site rejected the last login' : 'The site asked for a pause';
    return { message: `${why}, so the next attempt has to wait ${formatDuration(wait)}.` };
  }
  return {
    state,
    message: wait > 0 ? `A password has just gone out, so it checks in ${formatDuration(wait)}.` : 'Checking now.',
  };
}

function handoff(state: State, context: ControlContext): ControlResult {
  if (!context.rules.HANDOFF_WAIT)
    return { message: 'There is no hand-off, since HANDOFF_WAIT is 0. Set LIVE_VIEW=true for one.' };
  const next = { ...state, handoffWanted: true };
  if (context.attempting) return { state: next, message: 'An attempt is running, and alerts you if it needs you.' };
  if (state.history.at(-1)?.verdict !== 'challenged') return { message: 'Nothing is waiting for you.' };
  const { state: taken, message } = check(next, context);
  return { state: taken, message: taken ? `${message} You are alerted when the browser needs you.` : message };
}
