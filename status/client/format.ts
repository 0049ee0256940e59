/** The viewer's local time, with the date unless it is that of `known`. */
export function time(when: string | number, known: string | number = Date.now()): string {
  const date = new Date(when);
  const clock = date.toLocaleTimeString([], { timeStyle: 'short' });
  if (date.toDateString() === new Date(known).toDateString()) return clock;
  return `${date.toLocaleDateString([], { month: 'short', day: 'numeric' })}, ${clock}`;
}

export function timeRange(from: string, to: string): string {
  return `${time(from)} to ${time(to, from)}`;
}

/** One of the history's UTC days. */
export function dayName(day: string | number): string {
  return new Date(day).toLocaleDateString([], { month: 'short', day: 'numeric', timeZone: 'UTC' });
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString()} ${noun}${amount === 1 ? '' : 's'}`;
}
