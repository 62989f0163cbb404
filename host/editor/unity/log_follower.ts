import { stat } from "node:fs/promises";
import type { LogContent, LogFile } from "./log_file.ts";

export interface LogReading extends LogContent {
  /** Absent while no log is about the project. */
  path?: string;
}

export const NO_LOG: LogReading = { entries: [], status: "unknown" };

/** Follows whichever of several logs is about the project and was written last. */
export class LogFollower {
  #stamp = "";
  #reading = Promise.resolve(NO_LOG);

  constructor(readonly logs: LogFile[]) {}

  /** What the log says now. It is the same object for as long as no log changes. */
  read(): Promise<LogReading> {
    return this.#reading = this.#reading.then((last) => this.#readAfter(last));
  }

  /** Forgets what has been read, but for what keeps the scripts from compiling. */
  clear(): void {
    for (const log of this.logs) log.clear();
    this.#stamp = "";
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
      if (await log.catchUp().catch(() => false)) return { path: log.path, ...log.content };
    }
    return NO_LOG;
  }
}
