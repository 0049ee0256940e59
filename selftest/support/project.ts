import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from './process.js';

/** Makes `folder` a user's own, with the package linked in and these files. */
export function makeProject(folder: string, files: Record<string, string>): void {
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  symlinkSync(ROOT, join(folder, 'node_modules/loginwatch'), 'junction');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** A temp folder for the CLI alone, so that its litter and its processes can be told from those of other tests. */
export function ownTemp(folder: string) {
  const path = join(folder, 't');
  mkdirSync(path);
  const processes = () =>
    (process.platform === 'linux' ? readdirSync('/proc') : [])
      .filter((name) => /^\d+$/.test(name))
      .map((pid) => ({ pid: Number(pid), command: procFile(pid, 'cmdline'), env: procFile(pid, 'environ') }))
      .filter(({ command, env }) => `${command} ${env}`.includes(`${path}/`));
  return {
    path,
    env: { TMPDIR: path, TEMP: path, TMP: path },
    /** What an attempt has started, while it runs. Seen on Linux only. */
    processes,
    /** Of Chrome's main process, not of a helper or of a script that started it. */
    chromePid: () =>
      processes().find(({ command }) => /--user-data-dir/.test(command) && !/--type=|^\S*\/sh /.test(command))!.pid,
    litter: () => [...readdirSync(path), ...processes().map(({ command }) => command)],
  };
}

function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8').replaceAll('\0', ' ');
  } catch {
    return '';
  }
}
