import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { HEADLESS } from './browser.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** For `node`, to run a script that imports the source. */
export const RUN_SCRIPT = ['--import', import.meta.resolve('tsx'), '--input-type=module', '-e'];
export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export type Running = ReturnType<typeof startProcess>;

/** No display, proxy, key or setting of this machine. Add `HEADED` for a browser with a window. */
export function cleanEnv(env: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const { PATH, HOME, USERPROFILE, SystemRoot } = process.env;
  return { PATH, HOME, USERPROFILE, SystemRoot, ...HEADLESS, ...env };
}

export function startProcess(command: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  const child = spawn(command, args, { cwd, env: cleanEnv(env) });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk) => (output.stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (output.stderr += chunk));
  /** The JSON objects among the whole lines of stdout so far. */
  const lines = () =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));
  const done = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output, lines: lines() }));
  return { child, output, lines, done };
}
