import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../common/json-file.js';
import { replaceFile } from '../../common/replace-file.js';
import { UsageError } from '../../common/usage-error.js';
import { STATE_FORMAT, stateSchema, type State } from '../policy/state.js';
import { format1Schema } from './format-1.js';

/** Kept at the end of the file, for `overwrite`. */
const SPARE_ROOM = ' '.repeat(8192);
const formatSchema = z.object({ format: z.number() });

export function stateFile(watchDir: string): string {
  return join(watchDir, 'state.json');
}

/** Undefined when no watch has run here. Changes nothing, reads format 1 as the current one, and refuses a newer one. */
export function readState(watchDir: string): State | 'damaged' | undefined {
  const file = stateFile(watchDir);
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw new UsageError(`Cannot read ${file} (${code}). Make it readable for this user, or set another WATCH_DIR.`);
  }
  const data = parseJson(text, z.unknown());
  const format = formatSchema.safeParse(data).data?.format ?? 0;
  if (format > STATE_FORMAT) {
    throw new UsageError(
      `${file} was written by a newer loginwatch (format ${format}; this one reads ${STATE_FORMAT}), and is left as it is. ` +
        'Upgrade loginwatch, or set another WATCH_DIR.',
    );
  }
  return (format === 1 ? format1Schema : stateSchema).safeParse(data).data ?? 'damaged';
}

/** Keeps a damaged state file for the user to look at, and gives its new path. */
export function setAside(watchDir: string): string {
  const kept = join(watchDir, `state.damaged-${Date.now()}.json`);
  renameSync(stateFile(watchDir), kept);
  return kept;
}

/** Throws if the state cannot be saved, and then leaves the file as it was. */
export function writeState(watchDir: string, state: State): void {
  const file = stateFile(watchDir);
  try {
    replaceFile(file, `${JSON.stringify(state)}${SPARE_ROOM}\n`);
  } catch (error) {
    if (!isDiskFull(error) || !overwrite(file, state)) throw error;
  }
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** On a full disk the file's own blocks are all there is. The history gives way to the rejection count and the outbox. */
function overwrite(file: string, state: State): boolean {
  const room = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  for (let keep = state.history.length; ; keep = Math.floor(keep / 2)) {
    const text = JSON.stringify({ ...state, history: state.history.slice(-Math.max(1, keep)) });
    const spare = room - Buffer.byteLength(text);
    if (spare >= 0) {
      writeFileSync(file, text + ' '.repeat(spare), { flag: 'r+', flush: true });
      return true;
    }
    if (keep <= 1) return false;
  }
}
