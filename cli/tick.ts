import { formatDuration } from '../common/duration.js';
import { loadSettings } from '../common/settings/load.js';
import { resolveFlow } from '../scheduler/attempt/flow.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';
import { openOutput } from './output/output.js';
import { explainFinished, withWatch, type Session } from './session.js';

export async function run({ args, envFile }: Invocation): Promise<number> {
  const settings = loadSettings({ envFile });
  const session: Session = { settings, flow: resolveFlow(args[0]), mode: 'tick', output: await openOutput(settings) };

  return withWatch(session, async (scheduler, watch, stopped) => {
    explainFinished(session, watch);
    await scheduler.tick();
    const { attempted, deliveryFailed, saved } = watch.result();
    const { finished, undelivered } = watch.status();
    if (!attempted && !finished && !stopped.aborted) {
      session.output.log({ type: 'info', text: `No attempt is due for ${formatDuration(watch.msUntilDue())}.` });
    }
    if (deliveryFailed || undelivered > 0) return EXIT.undelivered;
    return attempted === 'error' || !saved ? EXIT.error : 0;
  });
}
