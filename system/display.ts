import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { findProgram } from './find-program.js';

/** Where a headed browser can open: on the screen that is there, on an Xvfb to be started, or nowhere. */
export type Display = { kind: 'desktop' } | { kind: 'xvfb'; path: string } | { kind: 'none'; problem: string };

export function findDisplay(env = process.env): Display {
  if (process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY) return { kind: 'desktop' };
  const path = findProgram('Xvfb');
  if (path) return { kind: 'xvfb', path };
  return {
    kind: 'none',
    problem: 'There is no display and no Xvfb. Install it (sudo apt-get install xvfb), or set BROWSER_HEADLESS=true.',
  };
}

export interface Xvfb {
  env: { DISPLAY: string; XAUTHORITY: string };
  stop(): Promise<void>;
}

/** The window around a 1280 x 800 page. */
const WINDOW_SIZE = '1288x888x24';

// The shell ends Xvfb when its stdin closes, which also happens when this process is killed.
const UNTIL_STDIN_CLOSES = '"$@" & exec >&- 2>&-; read _; kill $!; wait';

/** Starts an X server on a free display number. Only who can read the key in `folder` can see or type on it. */
export async function startXvfb(path: string, folder: string): Promise<Xvfb> {
  const XAUTHORITY = join(folder, 'Xauthority');
  writeFileSync(XAUTHORITY, authority(), { mode: 0o600 });
  // Without "unix" it listens on an abstract socket only, so even a killed server leaves no file.
  const args = [
    '-displayfd',
    '1',
    '-auth',
    XAUTHORITY,
    '-screen',
    '0',
    WINDOW_SIZE,
    '-nolisten',
    'tcp',
    '-nolisten',
    'unix',
  ];
  const shell = spawn('/bin/sh', ['-c', UNTIL_STDIN_CLOSES, 'sh', path, ...args, '-noreset'], {
    detached: true,
    env: { PATH: process.env.PATH },
  });
  const ended = once(shell, 'exit');
  const stop = async () => {
    shell.stdin.destroy();
    await ended;
  };
  const stderr = text(shell.stderr);
  let number = '';
  for await (const chunk of shell.stdout) {
    number += String(chunk);
    if (number.endsWith('\n')) return { env: { DISPLAY: `:${number.trim()}`, XAUTHORITY }, stop };
  }
  await stop();
  throw new Error(`Xvfb did not start: ${await stderr}`);
}

/** One Xauthority entry that matches any host and display, since the number is not known yet. */
function authority(): Buffer {
  const anyFamily = Buffer.from([0xff, 0xff]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([anyFamily, ...fields.flatMap((field) => [Buffer.from([0, field.length]), field])]);
}
