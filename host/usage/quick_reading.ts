import { on } from "node:events";
import type { Settings } from "../protocol/settings.ts";
import type { HostPlace } from "../store/place.ts";
import { type ChangedFile, inBatches, readFiles, type Reading } from "./file_reading.ts";
import type { IndexerOptions } from "./indexer.ts";

/** Large enough to be quick, and small enough that a host which wants to write waits some 30 ms. */
export const LARGE_BATCH = { entries: 5000, bytes: 64e6 };
/** Below this, starting a second thread costs more than it saves. */
const SECOND_THREAD_BYTES = 20e6;
const BATCHES_AHEAD = 2;

/** The first message says what to read. It and each later one is answered with the next batch as JSON, or with null. */
export type WorkerMessage = Job | "more";
type Job = { place: HostPlace; settings: Settings; files: ChangedFile[] };

async function* readInWorker(job: Job): AsyncGenerator<Reading[]> {
  const built = "../reading_worker.js";
  const worker = new Worker(import.meta.resolve(import.meta.url.endsWith(".ts") ? "./reading_worker.ts" : built), {
    type: "module",
  });
  const post = (message: WorkerMessage): void => worker.postMessage(message);
  try {
    const answers = on(worker, "message");
    post(job);
    for (let asked = 1; asked < BATCHES_AHEAD; asked++) post("more");
    for await (const [{ data }] of answers) {
      if (data === null) return;
      if (data instanceof Error) throw data;
      post("more");
      yield JSON.parse(data);
    }
  } finally {
    worker.terminate();
  }
}

/** For a command that waits for nothing else: with much to read, one thread parses while this one writes. */
export function readQuickly(place: HostPlace, settings: Settings): IndexerOptions["readAlone"] {
  return (logs, files, bytes) =>
    bytes < SECOND_THREAD_BYTES
      ? inBatches(readFiles(logs, files), LARGE_BATCH)
      : readInWorker({ place, settings, files });
}
