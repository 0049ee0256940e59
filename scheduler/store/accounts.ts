import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MINUTE } from '../../common/duration.js';
import { isHeld } from '../../system/lock.js';
import { rejectionsLeft, withShared, type AccountUse } from '../policy/guard.js';
import type { State } from '../policy/state.js';
import { LOGINS_DIR } from './own-folder.js';
import { readState, stateFile } from './state-file.js';
import type { StateStore } from './state-store.js';

// Each state keeps its own count, so no two processes write one file. An empty accounts/ACCOUNT/LOGIN says where to look.

/** After this, another process's attempt is taken to be frozen and no longer waited for. */
const LONGEST_ATTEMPT = 30 * MINUTE;

interface OtherWatch extends AccountUse {
  account: string;
  /** When its attempt in progress began. */
  attemptingSince: number | null;
}

/** One watch's view of the others on its account. */
export class SharedAccount {
  readonly #accounts: Accounts;
  readonly #top: string;
  readonly #store: StateStore;

  constructor(accounts: Accounts, top: string, store: StateStore) {
    this.#accounts = accounts;
    this.#top = top;
    this.#store = store;
  }

  /** Call again when the account may have changed. */
  join(): void {
    this.#accounts.join(this.#top, this.#store.settings.WATCH_DIR, () => this.#store.state);
  }

  leave(): void {
    this.#accounts.leave(this.#store.settings.WATCH_DIR);
  }

  /** Brings the shared count in the state up to date. */
  follow(): void {
    const state = withShared(this.#store.state, this.#others());
    if (state !== this.#store.state) this.#store.commit({ state });
  }

  /** Whether the limit allows one more password, even if every attempt in progress is turned down. */
  hasRoom(): boolean {
    const attempting = this.#others().filter(({ attemptingSince }) => attemptingSince !== null);
    return attempting.length < rejectionsLeft(this.#store.state, this.#store.settings);
  }

  #others(): OtherWatch[] {
    const { settings, state } = this.#store;
    return this.#accounts.others(this.#top, settings.WATCH_DIR, state.target.account);
  }
}

/** Finds the watches that share an account, in this process or another. */
export class Accounts {
  readonly #open = new Map<string, () => State>();
  readonly #read = new Map<string, { mtimeMs: number; watch: OtherWatch | undefined }>();

  /** Makes the watch in `dir` known to the others under `top`. */
  join(top: string, dir: string, state: () => State): void {
    this.#open.set(dir, state);
    if (dir === top) return;
    const index = indexOf(top, state().target.account);
    try {
      mkdirSync(index, { recursive: true, mode: 0o700 });
      writeFileSync(join(index, basename(dir)), '');
    } catch {
      // On a disk that takes nothing, no state is saved and no password is sent.
    }
  }

  leave(dir: string): void {
    this.#open.delete(dir);
  }

  others(top: string, dir: string, account: string): OtherWatch[] {
    const index = indexOf(top, account);
    const listed = existsSync(index) ? readdirSync(index).map((name) => join(top, LOGINS_DIR, name)) : [];
    const watches = [top, ...listed].filter((other) => other !== dir).flatMap((other) => this.#watchIn(other) ?? []);
    return watches.filter((watch) => watch.account === account);
  }

  #watchIn(dir: string): OtherWatch | undefined {
    const open = this.#open.get(dir);
    if (open) return summaryOf(open());
    try {
      const { mtimeMs } = statSync(stateFile(dir));
      if (this.#read.get(dir)?.mtimeMs !== mtimeMs) {
        const state = readState(dir);
        this.#read.set(dir, { mtimeMs, watch: typeof state === 'object' ? summaryOf(state) : undefined });
      }
      const watch = this.#read.get(dir)?.watch;
      const goesOn = watch?.attemptingSince && Date.now() - watch.attemptingSince < LONGEST_ATTEMPT && isHeld(dir);
      return watch && (goesOn ? watch : { ...watch, attemptingSince: null });
    } catch {
      // That watch has been reset, or cannot run either.
      return undefined;
    }
  }
}

function indexOf(top: string, account: string): string {
  return join(top, 'accounts', account);
}

function summaryOf({ target, account, passwordAt, inFlight, startedAt }: State): OtherWatch {
  const { rejections, lastAnswer, proven } = account;
  return {
    account: target.account,
    rejections,
    lastAnswer,
    proven,
    passwordAt,
    attemptingSince: inFlight && startedAt,
  };
}
