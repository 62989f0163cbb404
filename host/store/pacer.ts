import { setTimeout as delay } from "node:timers/promises";

const SLICE_MS = 8;

/** Lets long synchronous work share the host's one thread: `if (pacer.isDue) await pacer.pause()`. */
export class Pacer {
  #sliceStart = performance.now();

  get isDue(): boolean {
    return performance.now() - this.#sliceStart > SLICE_MS;
  }

  async pause(): Promise<void> {
    // A timer, since a request needs several turns of the event loop, and an immediate would allow it only one.
    await delay(1);
    this.#sliceStart = performance.now();
  }
}
