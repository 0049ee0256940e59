import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { UsageError } from '../../common/usage-error.js';
import { Lock, type Holder } from '../../system/lock.js';
import type { Logger } from './logger.js';
import { isDiskFull, readState, setAside, stateFile, writeState } from './state-file.js';
import type { State } from '../policy/state.js';

export class FolderHeldError extends Error {
  override name = 'FolderHeldError';
}

/** WATCH_DIR, held by this process. */
export interface Folder {
  /** The state that was there. */
  found: State | undefined;
  /** Never throws, since a full disk must not stop the alert. Gives whether the state is on disk. */
  save: (state: State) => boolean;
  /** Aborts if another process takes the folder over. */
  lost: AbortSignal;
  close(): void;
}

/** Throws FolderHeldError if another watch has it, and UsageError if it cannot be used. */
export async function openFolder(dir: string, log: Logger): Promise<Folder> {
  // A folder of a newer format is refused before anything in it is touched.
  readState(dir);
  const lock = await lockFolder(dir, log);
  const lost = new AbortController();
  lock.lost.addEventListener('abort', () => {
    lost.abort(new FolderHeldError(`Another loginwatch has taken over ${dir}, so this one has stopped.`));
  });
  let failing = false;
  return {
    found: loadState(dir, log),
    save(state) {
      lock.renew();
      if (lock.lost.aborted) return false;
      try {
        writeState(dir, state);
        failing = false;
      } catch (error) {
        const text = `Cannot save ${stateFile(dir)} (${codeOf(error)}). Alerts still go out, but a restart would forget what happens now. Free some space, or check the folder.`;
        if (!failing) log({ type: 'warning', text });
        failing = true;
      }
      return !failing;
    },
    lost: lost.signal,
    close: () => lock.release(),
  };
}

async function lockFolder(dir: string, log: Logger): Promise<Lock> {
  const lock = new Lock(dir, { wasUsed: () => existsSync(stateFile(dir)) });
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    const holder = await lock.take();
    if (holder) throw heldBy(holder, dir);
  } catch (error) {
    if (error instanceof FolderHeldError) throw error;
    if (!isDiskFull(error)) {
      throw new UsageError(`Cannot write to ${dir} (${codeOf(error)}). Set WATCH_DIR to a folder that this user owns.`);
    }
    log({ type: 'warning', text: `The disk is full, so ${dir} is not locked against a second watch.` });
  }
  try {
    chmodSync(dir, 0o700);
  } catch {
    // A mounted volume may belong to another user. The files in it are private all the same.
  }
  return lock;
}

function heldBy({ pid, here }: Holder, dir: string): FolderHeldError {
  return new FolderHeldError(
    `Another watch (${here ? `process ${pid}` : 'in another container or on another machine'}) holds ${dir}. ` +
      'Stop it first, or give this one its own WATCH_DIR.',
  );
}

function loadState(dir: string, log: Logger): State | undefined {
  const state = readState(dir);
  if (state !== 'damaged') return state;
  const text = `${stateFile(dir)} is damaged. It was set aside as ${setAside(dir)}, and the watch starts afresh.`;
  log({ type: 'warning', text });
  return undefined;
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? String(error);
}
