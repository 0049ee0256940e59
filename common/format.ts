import { SECOND } from './duration.js';

export function seconds(ms: number): string {
  return `${(ms / SECOND).toFixed(1)} s`;
}

/** Rounded down, so that only a clean record reads 100%. */
export function percent(share: number | null, none = '-'): string {
  return share === null ? none : `${Math.floor(share * 10_000 + 1e-6) / 100}%`;
}
