import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// Builds dist/, unless it was built from these very sources.

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const stamp = join(dist, '.sources');
const sources = fingerprint();

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  console.error('Building loginwatch...');
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  rmSync(dist, { recursive: true, force: true });
  execFileSync(process.execPath, [tsc, '--project', 'tsconfig.build.json'], { cwd: root, stdio: 'inherit' });
  for (const assets of ['status/assets', 'demo/assets'])
    cpSync(join(root, assets), join(dist, assets), { recursive: true });
  chmodSync(join(dist, 'cli/main.js'), 0o755);
  writeFileSync(stamp, sources);
}

/** By content, since git and archives do not keep the times of files. */
function fingerprint() {
  /** @type {(text: string) => { include: string[] }} */
  const parse = JSON.parse;
  const { include } = parse(readFileSync(join(root, 'tsconfig.build.json'), 'utf8'));
  const hash = createHash('sha256');
  for (const file of [...include, 'package.json', 'tsconfig.json', 'tsconfig.build.json'].flatMap(filesIn)) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesIn(path) {
  const entry = statSync(join(root, path), { throwIfNoEntry: false });
  if (!entry?.isDirectory()) return entry ? [path] : [];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesIn(`${path}/${name}`));
}
