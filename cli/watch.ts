import { formatDuration } from '../common/duration.js';
import { loadSettings } from '../common/settings/load.js';
import { UsageError } from '../common/usage-error.js';
import { preferLowMemory } from '../system/low-memory.js';
import { resolveFlow } from '../scheduler/attempt/flow.js';
import type { WatchSet } from '../scheduler/control.js';
import type { Watch } from '../scheduler/watch.js';
import { startStatusServer, type StatusServer } from '../status/server.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';
import { openOutput } from './output/output.js';
import { explainFinished, withWatch, type Session } from './session.js';

export async function run({ args, envFile, stay }: Invocation): Promise<number> {
  const settings = loadSettings({ envFile });
  const flow = resolveFlow(args[0]);
  return runWatch({ settings, flow, mode: stay ? 'stay' : 'watch', output: await openOutput(settings) });
}

export function runWatch(session: Session): Promise<number> {
  preferLowMemory();
  return withWatch(session, async (scheduler, watch) => {
    const server = await serveStatus(session, scheduler);
    try {
      announce(session, watch, server);
      session.output.follow?.(watch);
      await scheduler.run({ handoffLink: (name) => server?.handoffLink(name) });
    } finally {
      await server?.close();
    }
    return watch.result().deliveryFailed ? EXIT.undelivered : EXIT[watch.status().ending?.verdict ?? 'error'];
  });
}

/** The watch matters more than its page, so only a setting that the user can put right is fatal. */
async function serveStatus(
  { settings, output: { log } }: Session,
  watches: WatchSet,
): Promise<StatusServer | undefined> {
  try {
    return await startStatusServer({ settings, watches });
  } catch (error) {
    const { STATUS_HOST, STATUS_PORT } = settings.variables;
    if (error instanceof UsageError && (STATUS_HOST || STATUS_PORT)) throw error;
    log({ type: 'warning', text: `The watch goes on without its status page: ${(error as Error).message}` });
    return undefined;
  }
}

function announce(session: Session, watch: Watch, server: StatusServer | undefined): void {
  const { settings } = session;
  const { log } = session.output;
  const { url, finished, paused } = watch.status();
  const heading = finished ? `Watch of ${url}.` : `Watching ${url} every ${formatDuration(settings.WATCH_EVERY)}.`;
  log({ type: 'info', text: server ? `${heading} Status: ${server.url}` : heading });
  if (server?.note) log({ type: 'info', text: server.note });
  explainFinished(session, watch);

  const wait = watch.msUntilDue();
  if (paused) log({ type: 'info', text: 'The watch is paused. Resume it on the status page.' });
  else if (!finished && wait > 0) {
    log({ type: 'info', text: `The wait after the last attempt still holds, for ${formatDuration(wait)}.` });
  }
}
