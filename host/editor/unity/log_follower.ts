import { stat } from "node:fs/promises";
import type { ConsoleEntry } from "../../protocol/editor.ts";
import type { LogFile } from "./log_file.ts";

export interface LogReading {
  /** Absent while no log is about the project. */
  path?: string;
  entries: ConsoleEntry[];
}

/** Follows whichever of several logs is about the project and was written last. */
export class LogFollower {
  #stamp = "";
  #reading: Promise<LogReading> = Promise.resolve({ entries: [] });

  constructor(readonly logs: LogFile[]) {}

  /** What the log says now. It is the same object for as long as no log changes. */
  read(): Promise<LogReading> {
    return this.#reading = this.#reading.then((last) => this.#readAfter(last));
  }

  async #readAfter(last: LogReading): Promise<LogReading> {
    const present = [];
    for (const log of this.logs) {
      const status = await stat(log.path).catch(() => undefined);
      if (status?.isFile()) present.push({ log, status });
    }
    const stamp = present.map(({ status }) => [status.ino, status.size, status.mtimeMs]).join();
    if (stamp === this.#stamp) return last;
    this.#stamp = stamp;
    for (const { log } of present.sort((a, b) => b.status.mtimeMs - a.status.mtimeMs)) {
      // A starting editor moves its old log away, so a file can vanish between two steps.
      if (await log.catchUp().catch(() => false)) return { path: log.path, entries: log.entries };
    }
    return { entries: [] };
  }
}
