import { formatDuration } from '../../common/duration.js';
import type { Rules } from './decision.js';
import { trust } from './guard.js';
import type { State } from './state.js';
import { dueAt, type Trigger } from './timing.js';

const OVER = 'This watch is over. To start another, stop it, run "loginwatch reset" and start it again.';

/** What a user can ask of a watch. */
export interface ControlRequest {
  type: 'check' | 'pause' | 'resume' | 'trust';
}

/** Whether a request was taken, and one sentence for the user on what happens next or why not. */
export interface ControlReply {
  accepted: boolean;
  message: string;
}

export interface ControlContext {
  rules: Rules;
  now: number;
  attempting: boolean;
  /** What the next attempt waits for. */
  trigger: Trigger;
}

/** The reply, with the next state if the request is taken. */
export function control(
  state: State,
  request: ControlRequest,
  context: ControlContext,
): { state?: State; message: string } {
  const { rules, now, attempting, trigger } = context;
  const whenNext = (next: State) => {
    const wait = dueAt(next, rules, trigger) - now;
    if (wait === Infinity) return 'The watch is paused.';
    return wait > 0 ? `The next attempt is in ${formatDuration(wait)}.` : 'Checking now.';
  };
  const { ended } = state;
  if (request.type === 'trust') {
    if (ended?.locked) return { message: `The site says that the account is locked. Unlock it first. ${OVER}` };
    if (ended && ended.verdict !== 'rejected') return { message: OVER };
    if (state.account.rejections === 0) return { message: 'No login has been rejected.' };
    const next = trust(state);
    return { state: next, message: `Until login works, a rejection is retried like an outage. ${whenNext(next)}` };
  }
  if (ended) return { message: OVER };
  if (request.type === 'pause') {
    const message = attempting ? 'Pausing after this attempt.' : 'Paused. No login is tried until you resume.';
    return { state: { ...state, paused: true }, message };
  }
  if (request.type === 'resume') {
    const next = { ...state, paused: false };
    return state.paused
      ? { state: next, message: `Resumed. ${whenNext(next)}` }
      : { message: 'The watch is not paused.' };
  }
  if (attempting) return { message: 'An attempt is running now.' };
  const wait = dueAt(state, rules, 'user') - now;
  if (dueAt({ ...state, passwordAt: null }, rules, 'user') > now) {
    const why = state.hold?.cause === 'rejected' ? 'The site rejected the last login' : 'The site asked for a pause';
    return { message: `${why}, so the next attempt has to wait ${formatDuration(wait)}.` };
  }
  return {
    state,
    message: wait > 0 ? `A password has just gone out, so it checks in ${formatDuration(wait)}.` : 'Checking now.',
  };
}
