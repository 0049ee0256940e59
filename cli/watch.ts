import { failed } from '../alerts/outbox.js';
import { formatDuration } from '../common/duration.js';
import { loadSettings } from '../common/settings/load.js';
import { UsageError } from '../common/usage-error.js';
import { preferLowMemory } from '../system/low-memory.js';
import { resolveFlow } from '../scheduler/attempt/flow.js';
import type { Engine } from '../scheduler/engine.js';
import { Watch } from '../scheduler/watch.js';
import { startStatusServer, type StatusServer } from '../status/server.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';
import { openOutput } from './output/output.js';
import { explainFinished, withEngine, type Session } from './session.js';

export async function run({ args, envFile, stay }: Invocation): Promise<number> {
  const settings = loadSettings({ envFile });
  const flow = resolveFlow(args[0]);
  return runWatch({ settings, flow, mode: stay ? 'stay' : 'watch', output: await openOutput(settings) });
}

export function runWatch(session: Session): Promise<number> {
  preferLowMemory();
  return withEngine(session, async (engine) => {
    const { ledger } = engine;
    const reportedBefore = ledger.state.ended?.closed;
    const watch = new Watch(engine);
    const server = await serveStatus(engine, watch);
    try {
      engine.handoffLink = () => server?.handoffLink();
      announce(engine, server);
      session.output.follow?.(watch);
      await watch.run();
    } finally {
      await server?.close();
    }
    const { ended, outbox } = ledger.state;
    if (ledger.gaveUp || (!reportedBefore && failed(outbox).length > 0)) return EXIT.undelivered;
    return EXIT[ended?.verdict ?? 'error'];
  });
}

/** The watch matters more than its page, so only a setting that the user can put right is fatal. */
async function serveStatus({ options: { settings, tell } }: Engine, watch: Watch): Promise<StatusServer | undefined> {
  try {
    return await startStatusServer({ settings, watch });
  } catch (error) {
    const { STATUS_HOST, STATUS_PORT } = settings.variables;
    if (error instanceof UsageError && (STATUS_HOST || STATUS_PORT)) throw error;
    tell({ type: 'warning', text: `The watch goes on without its status page: ${(error as Error).message}` });
    return undefined;
  }
}

function announce(engine: Engine, server: StatusServer | undefined): void {
  const { settings, tell } = engine.options;
  const { target, ended, paused } = engine.ledger.state;
  const heading = ended
    ? `Watch of ${target.page}.`
    : `Watching ${target.page} every ${formatDuration(settings.WATCH_EVERY)}.`;
  tell({ type: 'info', text: server ? `${heading} Status: ${server.url}` : heading });
  if (server?.note) tell({ type: 'info', text: server.note });
  explainFinished(engine);

  const wait = engine.msUntilDue();
  if (paused) tell({ type: 'info', text: 'The watch is paused. Resume it on the status page.' });
  else if (!ended && wait > 0) {
    tell({ type: 'info', text: `The wait after the last attempt still holds, for ${formatDuration(wait)}.` });
  }
}
