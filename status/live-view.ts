import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { isLoopback } from '../common/url.js';
import type { GeneralSettings } from '../common/settings/schema.js';
import { findProgram } from '../system/find-program.js';
import { startVnc, type Screen, type Vnc } from '../system/vnc.js';
import type { WatchControl } from '../scheduler/control.js';
import { newToken, AccessToken } from './access.js';
import { HttpError } from './respond.js';

/** The close codes that assets/live.js tells apart. */
const CLOSED = { over: 4000, replaced: 4001, failed: 1011 };

interface Handoff {
  attempt: string;
  screen: Screen;
  token: AccessToken;
  viewer?: { leave(code: number): void };
}

/** Shows the browser's screen to one viewer at a time, for as long as a hand-off lasts. */
export class LiveView {
  /** What the user should know before the first hand-off. */
  readonly note: string | undefined;
  readonly #watch: WatchControl;
  readonly #running = new Set<Vnc>();
  #unsubscribe: (() => void) | undefined;
  #handoff: Handoff | undefined;

  constructor(settings: GeneralSettings, watch: WatchControl) {
    this.#watch = watch;
    if (!settings.LIVE_VIEW) return;
    const obstacle = obstacleIn(settings);
    if (obstacle) {
      this.note = `There is no live view: ${obstacle}.`;
      return;
    }
    this.#unsubscribe = watch.subscribe(() => this.#current());
    if (!settings.STATUS_PUBLIC_URL && isUnreachable(settings.STATUS_HOST)) {
      this.note = 'Set STATUS_PUBLIC_URL, or the live view link will open on this machine only.';
    }
  }

  /** The token of the hand-off in progress, if it can be shown. */
  token(): AccessToken | undefined {
    return this.#current()?.token;
  }

  /** Joins an admitted WebSocket request to the screen. */
  async connect(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const handoff = this.#current();
    const { WebSocketServer } = await import('ws');
    if (!handoff || handoff !== this.#current()) throw new HttpError(409, 'No hand-off is in progress.');

    new WebSocketServer({ noServer: true, maxPayload: 1 << 16 }).handleUpgrade(request, socket, head, (client) => {
      const vnc = startVnc(handoff.screen);
      const leave = (code: number) => {
        vnc.stop();
        client.close(code);
        // A viewer that never answers the close must not keep the process alive.
        socket.end(() => socket.destroy());
      };
      handoff.viewer?.leave(CLOSED.replaced);
      handoff.viewer = { leave };
      this.#running.add(vnc);
      void vnc.ended.then(() => {
        this.#running.delete(vnc);
        leave(CLOSED.failed);
      });

      client.on('message', (data) => vnc.stream.write(data));
      client.on('close', vnc.stop).on('error', vnc.stop);
      vnc.stream.on('data', (data: Buffer) => {
        vnc.stream.pause();
        client.send(data, () => vnc.stream.resume());
      });
    });
  }

  async close(): Promise<void> {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    this.#current();
    await Promise.all([...this.#running].map((vnc) => vnc.ended));
  }

  /** Reads the watch each time, so that it does not matter who hears of a change first. */
  #current(): Handoff | undefined {
    const running = this.#unsubscribe && this.#watch.status().running;
    const asked = running?.handoff;
    if (!asked || this.#handoff?.attempt !== running.startedAt) {
      this.#handoff?.viewer?.leave(CLOSED.over);
      this.#handoff = undefined;
    }
    if (!running || !asked?.display) return undefined;
    return (this.#handoff ??= {
      attempt: running.startedAt,
      screen: { display: asked.display, xauthority: asked.xauthority },
      token: new AccessToken(newToken(), asked.waitMs),
    });
  }
}

function obstacleIn({ BROWSER_HEADLESS, BROWSER_CDP_URL }: GeneralSettings): string | undefined {
  if (BROWSER_CDP_URL) return 'the browser of BROWSER_CDP_URL has its own screen';
  if (BROWSER_HEADLESS) return 'a headless browser has no screen, so unset BROWSER_HEADLESS';
  return findProgram('x11vnc') ? undefined : 'it needs x11vnc, so install that or use the container';
}

function isUnreachable(host: string): boolean {
  return isLoopback(host) || host === '0.0.0.0' || host === '::';
}
