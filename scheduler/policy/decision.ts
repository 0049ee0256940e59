import type { Alert } from '../../alerts/alert.js';
import type { GeneralSettings } from '../../common/settings/schema.js';
import type { State } from './state.js';

/** The settings that the policy reads. */
export type Rules = Pick<GeneralSettings, 'WATCH_EVERY' | 'WATCH_MODE' | 'WATCH_MAX_REJECTIONS'>;

/** What the policy makes of an event: the next state, and at most one alert to be saved with it. */
export interface Decision {
  state: State;
  alert?: Omit<Alert, 'id' | 'at'>;
}

/** The longest back-off, in intervals. */
export const LONGEST_HOLD = 12;

/** How many rejections stop the watch; null when they are retried like `down`. */
export function rejectionLimit({ account }: State, rules: Rules): number | null {
  return account.trusted || rules.WATCH_MAX_REJECTIONS === 'off' ? null : rules.WATCH_MAX_REJECTIONS;
}

export function alerting(
  state: State,
  event: Alert['event'],
  { verdict, reason }: Pick<Alert, 'verdict' | 'reason'>,
  text: string,
): Required<Decision> {
  const { attempts, downSince } = state.outage;
  return { state, alert: { event, text, site: state.target.site, verdict, reason, attempts, downSince } };
}

export function ending(decision: Required<Decision>, limit: number | null = null, locked = false): Decision {
  const { state, alert } = decision;
  const ended = { verdict: alert.verdict ?? 'error', text: alert.text, limit, locked, closed: false };
  return { state: { ...state, ended }, alert };
}

/** Drops an alert whose topic the user has heard of since the last pass. */
export function once(topic: State['outage']['told'][number], { state, alert }: Decision): Decision {
  const { told } = state.outage;
  if (told.includes(topic)) return { state };
  return { state: { ...state, outage: { ...state.outage, told: [...told, topic] } }, alert };
}

/** Makes the wait after the latest attempt last at least this many intervals. */
export function waiting(state: State, intervals: number): State {
  return { ...state, hold: state.hold && { ...state.hold, intervals } };
}
