import { createWriteStream } from 'node:fs';
import type { Writable } from 'node:stream';

const MOST_WAITING_BYTES = 1024 * 1024;

/** Where a watch's text goes. Writing never waits. */
export interface TextWriter {
  write(text: string): void;
  /** Whether earlier text has not been taken yet. */
  readonly isBehind: boolean;
}

/** Stdout, such that a terminal stopped with Ctrl+S, or a pipe that nobody reads, holds nothing up. */
export function openStdout(): TextWriter {
  // process.stdout blocks on a terminal, or on Windows on a pipe. A file stream leaves the wait to another thread.
  const blocks = process.platform === 'win32' ? !process.stdout.isTTY : process.stdout.isTTY;
  const stream = blocks
    ? createWriteStream('', { fd: 1, autoClose: false }).on('error', () => undefined)
    : process.stdout;
  return boundedSink(stream);
}

/** Drops what a stalled reader would otherwise leave in memory for good. */
export function boundedSink(stream: Writable): TextWriter {
  return {
    write(text) {
      if (stream.writableLength < MOST_WAITING_BYTES && !stream.errored) stream.write(text);
    },
    get isBehind() {
      return stream.writableLength > 0;
    },
  };
}
