import { formatDuration } from '../../common/duration.js';
import type { Outcome } from '../../common/verdict.js';
import type { Problem } from './state.js';

export interface Obstacle {
  kind: 'page' | 'widget';
  problem: Problem;
  /** A puzzle's name, or Turnstile's error code. */
  detail?: string;
  clicked: boolean;
}

export function handOffRequest(obstacle: Obstacle, waitMs: number) {
  const message = `${describe(obstacle)}; the browser waits ${formatDuration(waitMs)} for you to complete it.`;
  return { reason: reasonFor(obstacle), message, waitMs };
}

export function challenged(obstacle: Obstacle, waitedMs: number): Outcome {
  const waited = waitedMs > 0 ? `, and nobody completed it within ${formatDuration(waitedMs)}` : '';
  return { verdict: 'challenged', reason: reasonFor(obstacle), message: `${describe(obstacle)}${waited}.` };
}

function reasonFor({ kind, problem }: Obstacle): Outcome['reason'] {
  if (problem === 'puzzle') return 'captcha';
  if (kind === 'page') return 'challenge-page';
  return problem === 'not-passed' ? 'human-check' : `human-check-${problem}`;
}

function describe({ kind, problem, detail, clicked }: Obstacle): string {
  const check = kind === 'page' ? "Cloudflare's challenge page" : 'The Cloudflare human check';
  switch (problem) {
    case 'puzzle':
      return `The site shows ${detail ?? 'a captcha'}, which only a person may answer`;
    case 'failed':
      return `${check} failed${detail ? ` with error ${detail}` : ''}`;
    case 'not-loaded':
      return `${check} did not load`;
    case 'expired':
      return `${check} expired and gave no new token`;
    case 'not-passed':
      return `${check} did not pass ${clicked ? 'after one click' : 'by itself'}`;
  }
}
