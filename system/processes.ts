import { spawnSync, type ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Keeps a file in `folder` for each running child of this process, so that another process can end them.
 * Chrome leads a process group of its own, and Playwright does not tell its id.
 */
export function recordChildren(folder: string): void {
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    const file = () => join(folder, String(child.pid));
    child.once('spawn', () => succeeds(() => writeFileSync(file(), '')));
    child.once('exit', () => succeeds(() => rmSync(file())));
  });
}

/** Kills what `recordChildren` noted, and gives the ids. Only for a fresh record: ids are reused in time. */
export function killRecorded(folder: string): number[] {
  const pids = existsSync(folder) ? readdirSync(folder).map(Number) : [];
  pids.forEach(killTree);
  return pids;
}

/** Kills a process and, if it leads a group, that group. */
export function killTree(pid: number): void {
  // To kill(), 0 means our own group and -1 every process.
  if (!(pid > 1)) return;
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
  else if (!succeeds(() => process.kill(-pid, 'SIGKILL'))) succeeds(() => process.kill(pid, 'SIGKILL'));
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The file or the process may have gone already. */
function succeeds(act: () => unknown): boolean {
  try {
    act();
    return true;
  } catch {
    return false;
  }
}
