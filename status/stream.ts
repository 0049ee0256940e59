import type { ServerResponse } from 'node:http';
import { SECOND } from '../common/duration.js';
import type { WatchControl } from '../scheduler/control.js';

const KEEP_ALIVE_MS = 25 * SECOND;

/** Server-sent events: the whole view now, and again after each change, for as long as this viewer stays. */
export function streamViews(response: ServerResponse, watch: WatchControl, view: () => unknown): void {
  let stale = false;
  const push = () => {
    // A viewer that has stopped reading gets only the newest view, when it reads again.
    stale = response.writableNeedDrain;
    if (stale) return;
    try {
      response.write(`data: ${JSON.stringify(view())}\n\n`);
    } catch {
      // This runs inside the watch's own listeners, which a viewer must never break.
      response.destroy();
    }
  };
  response.writeHead(200, { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
  push();

  const unsubscribe = watch.subscribe(push);
  const keepAlive = setInterval(() => response.write(':\n\n'), KEEP_ALIVE_MS);
  response.on('drain', () => {
    if (stale) push();
  });
  response.on('close', () => {
    unsubscribe();
    clearInterval(keepAlive);
  });
}
