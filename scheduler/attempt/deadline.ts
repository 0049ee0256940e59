/** A timer that a hand-off can hold. */
export class Deadline {
  readonly #onExpiry: () => void;
  #timer: NodeJS.Timeout | undefined;
  #at = 0;
  #leftWhenHeld: number | undefined;

  constructor(ms: number, onExpiry: () => void) {
    this.#onExpiry = onExpiry;
    this.#set(ms);
  }

  /** Stops the clock for `atMostMs`, so that a child that hangs during a hand-off still ends. */
  hold(atMostMs: number): void {
    this.#leftWhenHeld ??= this.#at - performance.now();
    this.#set(this.#leftWhenHeld + atMostMs);
  }

  release(): void {
    if (this.#leftWhenHeld !== undefined) this.#set(this.#leftWhenHeld);
    this.#leftWhenHeld = undefined;
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }

  #set(ms: number): void {
    this.cancel();
    this.#at = performance.now() + ms;
    // A longer timer would fire at once.
    this.#timer = setTimeout(this.#onExpiry, Math.min(ms, 2 ** 31 - 1));
  }
}
