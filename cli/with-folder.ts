import { openFolder, type Folder } from '../scheduler/folder.js';
import { FolderHeldError } from '../scheduler/lock.js';
import type { Tell } from '../scheduler/notice.js';
import { EXIT } from './exit-codes.js';

/** Holds the folder while `use` runs. Gives its exit code, or the one for a folder that another watch holds. */
export async function withFolder(
  dir: string,
  tell: Tell,
  use: (folder: Folder) => Promise<number> | number,
): Promise<number> {
  let folder: Folder | undefined;
  try {
    folder = await openFolder(dir, tell);
    const code = await use(folder);
    folder.lost.throwIfAborted();
    return code;
  } catch (error) {
    if (!(error instanceof FolderHeldError)) throw error;
    console.error(error.message);
    return EXIT.locked;
  } finally {
    folder?.close();
  }
}
