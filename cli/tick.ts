import { undelivered } from '../alerts/outbox.js';
import { formatDuration, SECOND } from '../common/duration.js';
import { loadSettings } from '../common/settings/load.js';
import { resolveFlow } from '../scheduler/attempt/flow.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';
import { openOutput } from './output/output.js';
import { explainFinished, withEngine } from './session.js';

/** Long enough for five quick tries, or one slow one. The next tick does the rest. */
const DELIVERY_WAIT = 18 * SECOND;

export async function run({ args, envFile }: Invocation): Promise<number> {
  const settings = loadSettings({ envFile });
  const flow = resolveFlow(args[0]);
  const output = await openOutput(settings);

  return withEngine({ settings, flow, mode: 'tick', output }, async (engine) => {
    const { ledger, options } = engine;
    explainFinished(engine);
    const [verdict] = await Promise.all([engine.tick(), engine.heartbeat()]);
    if (!verdict && !ledger.state.ended && !options.signal.aborted) {
      ledger.tell({ type: 'info', text: `No attempt is due for ${formatDuration(engine.msUntilDue())}.` });
    }
    await engine.deliver(DELIVERY_WAIT);
    engine.close();
    if (ledger.gaveUp || undelivered(ledger.state.outbox) > 0) return EXIT.undelivered;
    return verdict === 'error' || !ledger.saved ? EXIT.error : 0;
  });
}
