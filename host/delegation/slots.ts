/** Lets a fixed number of holders in at once, and the rest in the order in which they came. */
export class Slots {
  #free: number;
  readonly #waiting = new Set<() => void>();

  constructor(count: number) {
    this.#free = count;
  }

  get full(): boolean {
    return this.#free === 0;
  }

  /** Resolves to the function that gives the slot back, or to nothing if the signal aborted first. */
  take(signal: AbortSignal): Promise<(() => void) | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const release = (): void => {
      const [next] = this.#waiting;
      if (next) next();
      else this.#free++;
    };
    if (!this.full) {
      this.#free--;
      return Promise.resolve(release);
    }
    return new Promise((resolve) => {
      const leave = (result?: () => void): void => {
        this.#waiting.delete(enter);
        resolve(result);
      };
      const enter = (): void => leave(release);
      this.#waiting.add(enter);
      signal.addEventListener("abort", () => leave(), { once: true });
    });
  }
}
