import { constants } from 'node:os';
import { undelivered } from '../alerts/outbox.js';
import { SECOND } from '../common/duration.js';
import type { Settings } from '../common/settings/schema.js';
import { runAttempt } from '../scheduler/attempt/run.js';
import { systemClock } from '../scheduler/clock.js';
import { Engine, type EngineOptions } from '../scheduler/engine.js';
import type { Folder } from '../scheduler/folder.js';
import { EXIT } from './exit-codes.js';
import type { Output } from './output/output.js';
import { withFolder } from './with-folder.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** For an alert that is on its way when a signal comes. */
const LAST_CALL = 2 * SECOND;

export interface Session {
  settings: Settings;
  flow: string;
  mode: EngineOptions['mode'];
  output: Output;
}

/** Holds the folder and an engine for as long as `use` runs, and gives its exit code unless a signal cut it short. */
export function withEngine(session: Session, use: (engine: Engine) => Promise<number>): Promise<number> {
  return withFolder(session.settings.WATCH_DIR, session.output.tell, (folder) => runEngine(session, folder, use));
}

/** Says that the watch in the folder is over, when this process only found it so. */
export function explainFinished({ ledger, options }: Engine): void {
  const { ended } = ledger.state;
  if (!ended) return;
  const next =
    ended.verdict === 'rejected' || options.mode === 'watch' ? '' : ' "loginwatch reset" makes way for a new one.';
  ledger.tell({ type: 'info', text: `This watch has finished, so no login is tried. ${ended.text}${next}` });
}

async function runEngine(session: Session, folder: Folder, use: (engine: Engine) => Promise<number>): Promise<number> {
  const { settings, flow, mode, output } = session;
  const { tell } = output;
  const stopper = new AbortController();
  const { signal } = stopper;
  const stop = (name: NodeJS.Signals) => stopper.abort(name);
  for (const name of SIGNALS) process.on(name, stop);
  folder.lost.addEventListener('abort', () => stopper.abort());

  let engine: Engine | undefined;
  try {
    for (const text of settings.warnings) tell({ type: 'warning', text });
    if (settings.ALERT_URL.length === 0) {
      tell({ type: 'warning', text: 'ALERT_URL is not set, so alerts appear only here. Set it to be told elsewhere.' });
    }
    const attempt: EngineOptions['runAttempt'] = (run) => runAttempt({ settings, flow, ...run });
    engine = await Engine.open({ settings, mode, folder, tell, signal, clock: systemClock, runAttempt: attempt });
    const code = await use(engine);
    return signal.aborted && !folder.lost.aborted
      ? await windDown(engine, signal.reason as NodeJS.Signals, code)
      : code;
  } finally {
    engine?.ledger.sender.stop();
    output.close?.();
    for (const name of SIGNALS) process.off(name, stop);
  }
}

async function windDown(engine: Engine, name: NodeJS.Signals, code: number): Promise<number> {
  const { ledger } = engine;
  await ledger.sender.settled(LAST_CALL);
  engine.close();
  const owed = undelivered(ledger.state.outbox) > 0;
  const more = owed ? ' An alert is still owed, and the next run sends it first.' : '';
  ledger.tell({ type: 'info', text: `Stopped by ${name}.${more}` });
  // Never 0 for a watch that is not over, since 0 says that login works.
  if (!ledger.state.ended) return 128 + constants.signals[name];
  return owed ? EXIT.undelivered : code;
}
