/** @import { View } from '../view.js' */
import { byId, el, fact, fill, show } from './dom.js';
import { seconds, span } from './format.js';

const HEADLINES = {
  up: 'Login works',
  down: 'Login is down',
  rejected: 'Login was rejected',
  challenged: 'Login was challenged',
  unclear: 'The result is unclear',
  error: 'loginwatch hit an error',
};

/**
 * The verdict, the buttons and the running attempt.
 * @param {View} view
 */
export function showNow({ site, verdict, history, finished, paused, running, canTrustPassword }) {
  const headline = verdict ? HEADLINES[verdict] : 'No verdict yet';
  const last = history.at(-1);
  document.title = `${headline} · ${site ?? 'loginwatch'}`;
  byId('now').dataset.tone = verdict ?? '';
  fill('site', site);
  fill('headline', headline);
  fill('sentence', last?.message ?? 'The first attempt has not finished.');
  fill('hints', ...(last?.hints ?? []).map((hint) => el('li', {}, hint)));

  show('check-now', !finished);
  byId('check-now').toggleAttribute('disabled', running !== null);
  show('pause', !finished && !paused);
  show('resume', !finished && paused);
  show('trust-password', canTrustPassword);

  show('running', running !== null);
  if (!running) return;
  fill('running-title', `Attempt ${running.number} is running`);
  fill('steps', ...(running.steps.length ? running.steps : [{ name: 'Starting the browser' }]).map(stepItem));
  show('handoff', running.handoff !== null);
  fill('handoff-message', running.handoff?.message ?? '');
  show('live-view', running.handoff?.liveView ?? false);
}

/**
 * What changes by the second.
 * @param {View} view
 * @param {number} now by the server's clock
 */
export function showClocks(view, now) {
  fill('facts', outage(view, now), fact('Next attempt', next(view, now)), fact('Attempts', String(view.attempts)));
  if (view.running) fill('running-time', span(now - Date.parse(view.running.startedAt)));
}

/** @type {(view: View, now: number) => HTMLElement | null} */
function outage({ downSince, verdict, history, finished }, now) {
  if (!downSince) return null;
  // Nothing is known of the time since a watch ended.
  const last = history.at(-1);
  const until = last && (finished || verdict === 'up') ? Date.parse(last.startedAt) : now;
  const name = verdict === 'up' ? 'Was down for' : verdict === 'down' ? 'Down for' : 'Not signed in for';
  return fact(name, span(until - Date.parse(downSince)));
}

/** @type {(view: View, now: number) => string} */
function next({ finished, paused, running, nextAt }, now) {
  if (finished) return 'None, watch ended';
  if (paused) return 'Paused';
  if (running) return 'Running';
  const wait = nextAt ? Date.parse(nextAt) - now : 0;
  return wait > 0 ? `in ${span(wait)}` : 'Due now';
}

/** @param {{ name: string, durationMs?: number }} step */
function stepItem({ name, durationMs }) {
  if (durationMs === undefined) return el('li', { class: 'dot', 'aria-current': 'step' }, name);
  return el('li', { class: 'dot' }, `${name} `, el('span', { class: 'faint' }, seconds(durationMs)));
}
