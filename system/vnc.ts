import { spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';

/** An X display, and the file with its key. */
export interface XScreen {
  display: string;
  xauthority?: string;
}

export interface Vnc {
  /** Speaks the VNC protocol to one viewer. */
  stream: Duplex;
  ended: Promise<void>;
  stop: () => void;
}

const OPTIONS = [
  // It serves the socket it is given and opens no port, so nobody else can reach it, and it ends with this process.
  ...['-inetd', '-rfbport', '0', '-noipv6', '-nopw', '-quiet'],
  // Pixels, pointer and keys only: no clipboard, no remote control, no settings from the home folder.
  ...['-norc', '-nosel', '-safer', '-nocmds'],
  // Shared memory segments would outlive a kill.
  '-noshm',
];

export function startVnc({ display, xauthority }: XScreen): Vnc {
  // x11vnc wants one two-way socket as stdin and stdout, and Node offers one only from descriptor 3 on.
  const child = spawn('/bin/sh', ['-c', 'exec x11vnc "$@" <&3 >&3', 'sh', ...OPTIONS, '-display', display], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    env: { PATH: process.env.PATH, HOME: process.env.HOME, XAUTHORITY: xauthority },
  });
  const stream = child.stdio[3] as Duplex;
  const stop = () => {
    stream.destroy();
    child.kill('SIGKILL');
  };
  stream.on('error', stop);
  const ended = new Promise<void>((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));
  return { stream, ended, stop };
}
