import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The path of a file in dist/. A module cannot go by its own place, which the build changes. */
export function builtFile(path: string): string {
  return join(createRequire(import.meta.url).resolve('loginwatch/package.json'), '../dist', path);
}
