/** @import { View } from '../view.js' */
import { el, fill, show } from './dom.js';
import { seconds, time } from './format.js';

/** @typedef {View['history'][number]} Attempt */

const FEWEST_SLOTS = 30;
const ROWS = 5;

/**
 * The timeline, the chart above it and the list below.
 * @param {Attempt[]} history oldest first
 * @param {boolean} expanded whether every attempt gets a row
 */
export function showHistory(history, expanded) {
  const [first, last] = [history[0], history.at(-1)];
  show('history', history.length > 0);
  if (!first || !last) return;

  const longest = Math.max(1, ...history.map((attempt) => attempt.durationMs));
  const unused = () => Array.from({ length: FEWEST_SLOTS - history.length }, () => el('span', { class: 'unused' }));
  fill('scale', `Duration, up to ${seconds(longest)}`);
  fill('chart', ...unused(), ...history.map((attempt) => bar(attempt, longest)));
  fill('timeline', ...unused(), ...history.map(cell));
  const from = history.length < FEWEST_SLOTS ? '' : time(first.startedAt);
  fill('span', el('span', {}, from), el('span', {}, time(last.startedAt)));

  const verdicts = history.map((attempt) => attempt.verdict);
  const legend = [...new Set(verdicts)].map((verdict) =>
    el('li', { class: 'dot', 'data-tone': verdict }, `${verdicts.filter((one) => one === verdict).length} ${verdict}`),
  );
  fill('legend', ...legend);

  fill('attempts', ...(expanded ? history : history.slice(-ROWS)).toReversed().map(row));
  show('more', !expanded && history.length > ROWS);
}

/** @type {(attempt: Attempt, longest: number) => HTMLElement} */
function bar(attempt, longest) {
  const element = el('span', { 'data-tone': attempt.verdict, title: summary(attempt) });
  element.style.height = `${(100 * attempt.durationMs) / longest}%`;
  return element;
}

/** @param {Attempt} attempt */
function cell(attempt) {
  return el('a', { href: `#attempt-${attempt.number}`, 'data-tone': attempt.verdict, title: summary(attempt) });
}

/** @param {Attempt} attempt */
function summary({ number, verdict, startedAt, durationMs }) {
  return `#${number} ${verdict}, ${time(startedAt)}, ${seconds(durationMs)}`;
}

/** @param {Attempt} attempt */
function row({ number, verdict, reason, message, startedAt, durationMs, screenshot, report, trace }) {
  const picture = screenshot
    ? el('img', { src: screenshot, alt: `The page at the end of attempt ${number}`, loading: 'lazy' })
    : null;
  const heading = el(
    'p',
    { class: 'row' },
    el('span', { class: 'badge', title: reason }, verdict),
    el('span', { class: 'faint small' }, `#${number} · ${time(startedAt)} · ${seconds(durationMs)}`),
  );
  const links = [link('Screenshot', screenshot), link('Report', report), link('Trace', trace && traceAddress(trace))];
  return el(
    'li',
    { id: `attempt-${number}`, 'data-tone': verdict },
    el('div', { class: 'thumbnail' }, picture),
    el('div', {}, heading, el('p', {}, message)),
    el('p', { class: 'links faint' }, ...(links.some(Boolean) ? links : ['No report kept'])),
  );
}

/** @type {(name: string, href: string | null) => HTMLElement | null} */
function link(name, href) {
  return href ? el('a', { href, target: '_blank', rel: 'noopener' }, name) : null;
}

/**
 * The viewer needs a service worker, which browsers allow on HTTPS and localhost only. Elsewhere the zip is saved.
 * @param {NonNullable<Attempt['trace']>} trace
 */
function traceAddress({ viewer, zip }) {
  return isSecureContext ? `${viewer}?trace=${encodeURIComponent(new URL(zip, location.href).href)}` : zip;
}
