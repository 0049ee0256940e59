import { readFileSync, statSync } from 'node:fs';
import { eventSchema, type AttemptEvent } from '../../common/events.js';

const LOOK_EVERY_MS = 50;

/** Hands over each event as the child appends it. Gives the function that reads the last ones and stops. */
export function followEvents(file: string, onEvent: (event: AttemptEvent) => void): () => void {
  let position = 0;
  const look = () => {
    const added = readFrom(file, position);
    const wholeLines = added.subarray(0, added.lastIndexOf('\n') + 1);
    position += wholeLines.length;
    wholeLines.toString().split('\n').flatMap(parse).forEach(onEvent);
  };
  // Polled, because file watching is not dependable on every file system.
  const timer = setInterval(look, LOOK_EVERY_MS);
  return () => {
    clearInterval(timer);
    look();
  };
}

function readFrom(file: string, position: number): Buffer {
  try {
    if (statSync(file).size > position) return readFileSync(file).subarray(position);
  } catch {
    // The first event has not been written yet.
  }
  return Buffer.alloc(0);
}

/** A line torn by a kill or a full disk is no event. */
function parse(line: string): AttemptEvent[] {
  try {
    return line ? [eventSchema.parse(JSON.parse(line))] : [];
  } catch {
    return [];
  }
}
