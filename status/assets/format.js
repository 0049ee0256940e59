/**
 * The two largest units, as in "2 h 35 min".
 * @param {number} ms
 */
export function span(ms) {
  const s = Math.max(0, Math.round(ms / 1000));
  const [min, h, d] = [Math.floor(s / 60), Math.floor(s / 3600), Math.floor(s / 86_400)];
  if (d) return `${d} d ${h % 24} h`;
  if (h) return `${h} h ${min % 60} min`;
  return min ? `${min} min ${s % 60} s` : `${s} s`;
}

/** @param {number} ms */
export function seconds(ms) {
  return `${(ms / 1000).toFixed(1)} s`;
}

/**
 * The viewer's local time, with the date unless it is today.
 * @param {string} iso
 */
export function time(iso) {
  const date = new Date(iso);
  const clock = date.toLocaleTimeString([], { timeStyle: 'short' });
  if (date.toDateString() === new Date().toDateString()) return clock;
  return `${date.toLocaleDateString([], { month: 'short', day: 'numeric' })}, ${clock}`;
}
