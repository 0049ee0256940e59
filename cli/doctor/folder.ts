import { existsSync, mkdtempSync, rmdirSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isHeld } from '../../system/lock.js';
import { readState } from '../../scheduler/store/state-file.js';
import type { Finding } from './finding.js';

const MEGABYTE = 1024 * 1024;
const ROOM_NEEDED = 100 * MEGABYTE;

/** Leaves nothing behind, not even the folder. */
export function checkFolder(folder: string): Finding {
  const subject = 'folder';
  let nearest = folder;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    rmdirSync(mkdtempSync(join(nearest, '.doctor-')));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return {
      subject,
      state: 'problem',
      text: `${folder} cannot be written (${code}). Set WATCH_DIR to a folder of your own.`,
    };
  }
  const { bavail, bsize } = statfsSync(nearest);
  if (bavail * bsize < ROOM_NEEDED) {
    const free = Math.floor((bavail * bsize) / MEGABYTE);
    return {
      subject,
      state: 'problem',
      text: `${folder} has only ${free} MB free. Make room, or set WATCH_DIR to another disk.`,
    };
  }
  if (nearest !== folder) return { subject, state: 'ok', text: `${folder} can be made` };
  if (readState(folder) === 'damaged') {
    return {
      subject,
      state: 'note',
      text: `The state in ${folder} is damaged. The next watch sets it aside and starts afresh.`,
    };
  }
  if (isHeld(folder)) {
    return { subject, state: 'note', text: `A watch is running in ${folder}. A second one needs its own WATCH_DIR.` };
  }
  return isShared(folder)
    ? { subject, state: 'note', text: `Other users can read ${folder}. Run "chmod 700" on it.` }
    : { subject, state: 'ok', text: `${folder} is private and can be written` };
}

export function isShared(path: string): boolean {
  return process.platform !== 'win32' && (statSync(path).mode & 0o044) !== 0;
}
