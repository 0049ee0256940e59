import { SECOND } from '../../common/duration.js';
import type { WidgetFacts } from './read-document.js';

/**
 * Each state that a check can be in, most pressing first: how long it may last, and why it is given up then.
 * A state with no `problem` lets the flow go on when its time is over.
 */
const STATES = {
  puzzle: { patienceMs: 0, problem: 'puzzle' },
  failed: { patienceMs: 0, problem: 'failed' },
  'script-failed': { patienceMs: 0, problem: 'not-loaded' },
  checkbox: { patienceMs: 8 * SECOND, problem: 'not-passed' },
  expired: { patienceMs: 8 * SECOND, problem: 'expired' },
  /** Turnstile tries again by itself after 8 s, so one more try is waited for. */
  retrying: { patienceMs: 12 * SECOND, problem: 'failed' },
  working: { patienceMs: 30 * SECOND, problem: 'not-passed' },
  'script-loading': { patienceMs: 30 * SECOND, problem: 'not-loaded' },
  /** A container that nothing has been rendered into. */
  announced: { patienceMs: 15 * SECOND },
  /** The site's source suggests that the widget waits for the submit, and it has shown nothing to the contrary. */
  'maybe-on-submit': { patienceMs: 12 * SECOND },
  'likely-on-submit': { patienceMs: 3 * SECOND },
  /** The script is there and no widget, which some sites render late and some never. */
  expected: { patienceMs: 8 * SECOND },
  'on-submit': { patienceMs: 0 },
  passed: { patienceMs: 0 },
  none: { patienceMs: 0 },
} satisfies Record<string, Rule>;

export type State = keyof typeof STATES;
export type Problem = 'puzzle' | 'failed' | 'not-loaded' | 'not-passed' | 'expired';

interface Rule {
  patienceMs: number;
  problem?: Problem;
}

export interface Evidence extends Omit<WidgetFacts, 'iframe'> {
  hasCheckbox: boolean;
  /** What the widget's frame says. */
  text: string;
  errorCode?: string;
  script?: 'loading' | 'loaded' | 'failed';
  /** What the site's scripts hold: the option that defers a widget, or only a call that would start one. */
  deferral?: 'option' | 'call';
  /** `pressed` lasts from the click on the submit button until the page sends something. */
  form: 'unsent' | 'pressed' | 'sent';
}

const FINAL_ERROR = /^(110[125]|200100|4000[27]0)/;
const FAILURE = /fail|error|fehl|échec|échou|erreur|fall[oói]|falh|mislukt|błąd|ошибк|başarısız|失败|失敗|실패/i;

export function ruleFor(state: State): Rule {
  return STATES[state];
}

export function isOver(state: State): boolean {
  return state === 'none' || state === 'passed' || state === 'on-submit';
}

export function mostPressing<T extends { state: State }>(sightings: T[]): T | undefined {
  const order = Object.keys(STATES);
  return sightings.toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state))[0];
}

export function widgetState(widget: Evidence): State {
  const { token, errorCode, form, deferral } = widget;
  if (token === 'fresh') return 'passed';
  if (widget.hasCheckbox) return 'checkbox';
  if (token === 'expired') return 'expired';
  if (errorCode || FAILURE.test(widget.text)) {
    return widget.neverRetries || FINAL_ERROR.test(errorCode ?? '') ? 'failed' : 'retrying';
  }
  // Pages reset their widget after sending, and that new round is not this attempt's.
  if (form === 'sent') return 'passed';
  if (!widget.rendered) return stateWithoutWidget(widget.script, 'announced');
  if (form === 'pressed') return 'working';
  if (widget.runsOnSubmit) return 'on-submit';
  if (deferral) return deferral === 'option' && !widget.visible ? 'likely-on-submit' : 'maybe-on-submit';
  return 'working';
}

export function stateWithoutWidget(script: Evidence['script'], otherwise: State): State {
  if (script === 'loading') return 'script-loading';
  return script === 'failed' ? 'script-failed' : otherwise;
}

/** An explicit render's options cannot be read from the page, so the site's source is the only sign of this one. */
export function findDeferral(sources: string[]): Evidence['deferral'] {
  if (sources.some((source) => /\bexecution["']?\s*[:=]\s*["'`]execute\b/.test(source))) return 'option';
  return sources.some((source) => /\bturnstile\??\.execute\s*\(/.test(source)) ? 'call' : undefined;
}
