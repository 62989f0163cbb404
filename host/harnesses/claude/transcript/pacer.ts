import { setImmediate } from "node:timers/promises";

const SLICE_MS = 8;

/** Lets long synchronous work share the host's one thread: `if (pacer.isDue) await pacer.pause()`. */
export class Pacer {
  #sliceStart = performance.now();

  get isDue(): boolean {
    return performance.now() - this.#sliceStart > SLICE_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.#sliceStart = performance.now();
  }
}
