import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

export interface Xvfb {
  env: { DISPLAY: string; XAUTHORITY: string };
  stop(): Promise<void>;
}

/** The window around a 1280 x 800 page. */
const SCREEN = '1288x888x24';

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
    SCREEN,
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
  const complaints = text(shell.stderr);
  let number = '';
  for await (const chunk of shell.stdout) {
    number += String(chunk);
    if (number.endsWith('\n')) return { env: { DISPLAY: `:${number.trim()}`, XAUTHORITY }, stop };
  }
  await stop();
  throw new Error(`Xvfb did not start: ${await complaints}`);
}

/** One Xauthority entry that matches any host and display, since the number is not known yet. */
function authority(): Buffer {
  const anyFamily = Buffer.from([0xff, 0xff]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([anyFamily, ...fields.flatMap((field) => [Buffer.from([0, field.length]), field])]);
}
