import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../common/duration.js';
import { isRunning, ownIdentity, type Identity } from './process-identity.js';
import { stateFile } from './state-file.js';

// Each process writes a claim of its own and then looks for others, so that no two ever race to replace one file.
// The name says who claims, since a full disk may still take a name when it takes no content.
const CLAIM = /^lock\.(\w+)\.(\w+)\.(\d+)\.(\w+)$/;
const BEAT = 2 * SECOND;
/** How long a holder that cannot be seen from here may be silent. A network volume can be slow to show a beat. */
const STALE = { sameMachine: 5 * SECOND, otherMachine: 30 * SECOND };
const TRIES = 5;

export class FolderHeldError extends Error {
  override name = 'FolderHeldError';
}

interface Claim extends Identity {
  file: string;
}

/** The sole right to a watch's folder. */
export class Lock {
  readonly #dir: string;
  readonly #self = ownIdentity();
  readonly #file: string;
  readonly #lost = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  /** Aborts when another process has taken the folder over, having found this one silent for too long. */
  readonly lost = this.#lost.signal;

  constructor(watchDir: string) {
    const { machine, pidSpace, pid, started } = this.#self;
    this.#dir = watchDir;
    this.#file = join(watchDir, ['lock', machine, pidSpace, pid, started].join('.'));
  }

  /** Takes the folder, from a dead holder too, or throws FolderHeldError. */
  async take(): Promise<void> {
    for (let tries = 1; ; tries++) {
      for (const rival of this.#rivals()) {
        if (await isAlive(rival, this.#self)) throw this.#heldBy(rival);
        rmSync(rival.file, { force: true });
      }
      writeFileSync(this.#file, '', { mode: 0o600 });
      const [rival] = this.#rivals();
      if (!rival) break;
      // Two came at once. Both step back, and the first to return wins.
      this.release();
      if (tries === TRIES) throw this.#heldBy(rival);
      await sleep(50 + Math.random() * 200);
    }
    this.#timer = setInterval(() => this.renew(), BEAT).unref();
  }

  /** Shows that this process lives, and finds out whether it still holds the folder. */
  renew(): void {
    if (!this.#timer) return;
    try {
      utimesSync(this.#file, new Date(), new Date());
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') this.#reclaim();
    }
  }

  release(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    rmSync(this.#file, { force: true });
  }

  /** A folder that was merely deleted is still ours. One with a state in it has been another's, and we are out of date. */
  #reclaim(): void {
    try {
      mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
      if (this.#rivals().length === 0 && !existsSync(stateFile(this.#dir))) {
        writeFileSync(this.#file, '');
        return;
      }
    } catch {
      return;
    }
    this.#lost.abort(new FolderHeldError(`Another loginwatch has taken over ${this.#dir}, so this one has stopped.`));
  }

  #rivals(): Claim[] {
    return claimsIn(this.#dir).filter(({ file }) => file !== this.#file);
  }

  #heldBy({ pid, machine, pidSpace }: Claim): FolderHeldError {
    const here = machine === this.#self.machine && pidSpace === this.#self.pidSpace;
    return new FolderHeldError(
      `Another watch (${here ? `process ${pid}` : 'in another container or on another machine'}) holds ${this.#dir}. ` +
        'Stop it first, or give this one its own WATCH_DIR.',
    );
  }
}

/** Whether a watch seems to hold the folder, at a glance. */
export function isHeld(watchDir: string): boolean {
  if (!existsSync(watchDir)) return false;
  const self = ownIdentity();
  return claimsIn(watchDir).some((claim) => isRunning(claim, self) ?? silenceOf(claim) < staleAfter(claim, self));
}

function claimsIn(dir: string): Claim[] {
  return readdirSync(dir).flatMap((name) => {
    const [, machine = '', pidSpace = '', pid, started = ''] = CLAIM.exec(name) ?? [];
    return pid ? [{ file: join(dir, name), machine, pidSpace, pid: Number(pid), started }] : [];
  });
}

/** Asks the system where it can say, so a holder that is merely suspended keeps its lock. Otherwise waits for a beat. */
async function isAlive(claim: Claim, self: Identity): Promise<boolean> {
  const running = isRunning(claim, self);
  if (running !== undefined) return running;
  const stale = staleAfter(claim, self);
  const lastBeat = beatOf(claim);
  // Even an old claim gets time for one beat: the clocks may differ, or both processes may just have woken.
  const end = performance.now() + Math.min(stale, Math.max(1.5 * BEAT, stale - silenceOf(claim)));
  while (performance.now() < end && beatOf(claim) === lastBeat && lastBeat !== undefined) await sleep(100);
  return ![undefined, lastBeat].includes(beatOf(claim));
}

function staleAfter(claim: Claim, self: Identity): number {
  return claim.machine === self.machine ? STALE.sameMachine : STALE.otherMachine;
}

function silenceOf(claim: Claim): number {
  return Date.now() - (beatOf(claim) ?? 0);
}

function beatOf({ file }: Claim): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}
