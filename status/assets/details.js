/** @import { View } from '../view.js' */
import { el, fact, fill } from './dom.js';
import { time } from './format.js';

const TONES = {
  delivered: 'up',
  unconfirmed: 'rejected',
  partial: 'down',
  pending: 'rejected',
  refused: 'down',
  expired: 'down',
};

/**
 * Alert deliveries, vision use and settings.
 * @param {View} view
 */
export function showDetails({ deliveries, hasChannels, vision, settings }) {
  const none = hasChannels ? 'None sent yet.' : 'Alerts go to the terminal only. Set ALERT_URL to get them elsewhere.';
  fill(
    'deliveries',
    deliveries.length ? el('ol', { class: 'list' }, ...deliveries.toReversed().map(deliveryItem)) : faint(none),
  );
  fill('vision', ...(vision ? visionUse(vision) : [faint('Off. Nothing is sent to a model.')]));
  fill(
    'settings',
    ...settings.map(({ name, value }) => el('li', {}, el('code', { class: 'faint' }, name), el('code', {}, value))),
  );
}

/** @param {View['deliveries'][number]} delivery */
function deliveryItem({ event, at, text, channel, status, tries, problem }) {
  const heading = el(
    'p',
    { class: 'row' },
    el('span', { class: 'badge', 'data-tone': TONES[status] }, status),
    el('span', { class: 'faint small' }, `${channel} · ${event} · ${time(at)}`),
  );
  const trouble = problem && status !== 'delivered' ? faint(`Try ${tries} failed: ${problem}`) : null;
  return el('li', {}, heading, el('p', {}, text), trouble);
}

/** @param {NonNullable<View['vision']>} vision */
function visionUse({ model, limit, calls, inputTokens, outputTokens, total }) {
  return [
    el(
      'dl',
      { class: 'facts' },
      fact('Calls today', `${calls} of ${limit}`),
      fact('Tokens today', (inputTokens + outputTokens).toLocaleString()),
      fact('Calls in all', total.calls.toLocaleString()),
    ),
    el('progress', { value: String(calls), max: String(limit), 'aria-label': 'Calls today' }),
    faint(model),
  ];
}

/** @param {string} text */
function faint(text) {
  return el('p', { class: 'faint' }, text);
}
