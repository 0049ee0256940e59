import { expect } from '@playwright/test';
import type { Evidence } from '../../pages/evidence/evidence.js';
import { judge } from '../../pages/verdict/judge.js';
import { button, inForm, LOGIN, nav, type Sketch } from './evidence.js';

export const HOME: Sketch = { heading: 'Orders', text: ['Two parcels'], controls: nav('Home', 'Sign out') };
export const BARE: Sketch = { heading: 'Boiler', text: ['61 °C'], controls: [button('Boost')] };
export const RICH: Sketch = {
  heading: 'Zorvak',
  text: ['Plim tosk'],
  controls: nav('Ulm', 'Brax', 'Tivo', 'Nerk', 'Sool'),
};
export const PROSE = 'Vrelk omba tusk dranel po skiva lurn, esta mogrin tal verusk omba pliven tor.';
export const again = (...alerts: string[]): Sketch => ({ ...LOGIN, alerts });
export const question = (heading: string, text: string[], ...controls) => ({
  path: '/step',
  heading,
  text,
  controls: inForm(...controls),
});
export const settings = (more: object) => ({ settings: more }) as Partial<Evidence>;
export const success = (more = {}) => ({ success: { holds: true, heldBefore: false, byUrlAlone: false, ...more } });

/** What the judge says, or the action that it asks for first. Asking vision comes last, and changes no verdict here. */
function said(evidence: Evidence): string {
  const { outcome, action } = judge(evidence, 'after the details');
  return action && !action.name.startsWith('ask about')
    ? action.name.replace(/ (at|for) .*/, '')
    : `${outcome.verdict} ${outcome.reason}`;
}

export function expectRows(rows: Record<string, [Evidence, string]>): void {
  for (const [name, [evidence, expected]] of Object.entries(rows)) expect.soft(said(evidence), name).toBe(expected);
}
