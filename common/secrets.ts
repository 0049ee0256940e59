export const MASK = '[secret]';

/** The secrets known so far, and the means to take them out of a text. */
export class Secrets {
  readonly #values = new Set<string>();

  constructor(values: Iterable<string> = []) {
    for (const value of values) this.add(value);
  }

  add(value: string): void {
    if (value) this.#values.add(value);
  }

  values(): string[] {
    return [...this.#values];
  }

  scrub(text: string): string {
    return this.values()
      .flatMap((value) => [value, encodeURIComponent(value)])
      .reduce((clean, form) => clean.replaceAll(form, MASK), text);
  }
}
