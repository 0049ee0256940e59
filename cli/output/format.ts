import { styleText } from 'node:util';
import type { Verdict } from '../../common/verdict.js';

type Style = Parameters<typeof styleText>[0];

export const VERDICT_STYLE = {
  up: 'green',
  down: 'red',
  rejected: 'magenta',
  challenged: 'yellow',
  unclear: 'cyan',
  error: 'redBright',
} as const satisfies Record<Verdict, Style>;

/** Colours text when stdout is a terminal that wants colour. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Local time, as "14:05" or "14:05:30". */
export function timeOfDay(at: string | number, seconds = false): string {
  return new Date(at).toTimeString().slice(0, seconds ? 8 : 5);
}

/** Local time, with the date unless it is today's. */
export function moment(at: string | number, seconds = false): string {
  const day = new Date(at).toDateString();
  const date = day === new Date().toDateString() ? '' : `${day.slice(4, 10)} `;
  return date + timeOfDay(at, seconds);
}
