import { HOUR, SECOND } from '../../common/duration.js';
import { parseRetryAfter, request, type HttpReply } from '../../common/http.js';
import type { Settings } from '../../common/settings/schema.js';
import type { State } from '../policy/state.js';
import { heldUntil } from '../policy/timing.js';

const TIMEOUT = 10 * SECOND;

/** Between attempts that cannot load the login page, asks for it with a plain GET, and says when it starts to answer. */
export class Probe {
  readonly #settings: Settings;
  readonly #onAnswer: () => void;
  #round: AbortController | undefined;
  /** The site has objected to the probe, which stays silent until the outage is over. */
  #unwelcome = false;
  /** The page has answered since it last failed. If the browser still cannot load it, more answers are no news. */
  #answering = false;
  #quietUntil = 0;
  #answeredAt = -Infinity;

  constructor(settings: Settings, onAnswer: () => void) {
    this.#settings = settings;
    this.#onAnswer = onAnswer;
  }

  /** Starts or stops, as the state calls for. */
  follow(state: State): void {
    const every = this.#settings.WATCH_PROBE_EVERY;
    const last = state.history.at(-1);
    if (last && last.reached !== 'nothing' && last.verdict !== 'challenged') this.#unwelcome = this.#answering = false;
    if (every === 'off' || this.#unwelcome || !callsForProbe(state)) {
      this.stop();
      return;
    }
    if (this.#round) return;
    this.#quietUntil = Math.max(this.#quietUntil, performance.now() + heldUntil(state, this.#settings) - Date.now());
    this.#round = new AbortController();
    this.#plan(every, this.#round.signal);
  }

  stop(): void {
    this.#round?.abort();
    this.#round = undefined;
  }

  #plan(every: number, signal: AbortSignal): void {
    const ask = async () => {
      if (signal.aborted) return;
      const reply = await request(this.#settings.LOGIN_URL, {
        headers: { accept: 'text/html,*/*' },
        timeoutMs: TIMEOUT,
        env: this.#settings.variables,
        signal,
      }).catch(() => undefined);
      if (this.#round?.signal === signal && this.#read(reply)) this.#plan(every, signal);
    };
    setTimeout(() => void ask(), Math.max(every, this.#quietUntil - performance.now())).unref();
  }

  /** Gives whether to ask again. */
  #read(reply: HttpReply | undefined): boolean {
    const now = performance.now();
    this.#quietUntil = now + Math.min(parseRetryAfter(reply?.headers['retry-after']) ?? 0, HOUR);
    if (reply && (reply.status === 403 || reply.status === 429 || reply.headers['cf-mitigated'])) {
      this.#unwelcome = true;
      return false;
    }
    // 401 is how a login by HTTP Basic answers.
    const answers = !!reply && (reply.status < 400 || reply.status === 401);
    if (!answers) this.#answering = false;
    if (!answers || this.#answering || now - this.#answeredAt < this.#settings.WATCH_EVERY) return true;
    this.#answering = true;
    this.#answeredAt = now;
    this.#onAnswer();
    return false;
  }
}

export function callsForProbe({ history, ended, paused, inFlight }: State): boolean {
  const last = history.at(-1);
  if (ended || paused || inFlight) return false;
  if (last?.verdict !== 'down' || last.reached !== 'nothing' || last.submitted) return false;
  return last.reason !== 'rate-limited' && last.reason !== 'throttled';
}
