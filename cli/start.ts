import { hasLoginSettings } from '../common/settings/load.js';
import type { Invocation } from './invocation.js';

/** What `npm start` runs. Half a configuration goes to `watch`, which says what is missing. */
export async function run(invocation: Invocation): Promise<number> {
  // Someone who names a flow, or asks to stay, means a real watch.
  const meansWatch = invocation.args.length > 0 || invocation.stay || hasLoginSettings({ envFile: invocation.envFile });
  if (meansWatch) return (await import('./watch.js')).run(invocation);
  return (await import('./demo.js')).run(invocation, 'No LOGIN_ setting is set, so this is the demo.');
}
