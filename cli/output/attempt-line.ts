import type { Attempt } from '../../common/attempt.js';
import { SECOND } from '../../common/duration.js';
import { plainLine } from '../../common/plain-text.js';
import { moment, paint, VERDICT_STYLE } from './format.js';

const MESSAGE_COLUMN = 48;

/** As in `14:05  #1  down   502 from POST /session   2.9 s`. The attempt's hints are not part of it. */
export function attemptLine(attempt: Attempt, number?: number, { seconds = false } = {}): string {
  return [
    paint('dim', moment(attempt.startedAt, seconds)),
    ...(number === undefined ? [] : [`#${number}`]),
    paint(['bold', VERDICT_STYLE[attempt.verdict]], attempt.verdict.padEnd(5)),
    plainLine(attempt.message, 500).padEnd(MESSAGE_COLUMN),
    paint('dim', `${(attempt.durationMs / SECOND).toFixed(1)} s`),
  ].join('  ');
}

export function hintLine(hint: string): string {
  return `  ${paint('yellow', 'hint')}  ${plainLine(hint, 1000)}`;
}
