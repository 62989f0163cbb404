// The second thread of `quick_reading.ts`. It is built as an entry of its own.
import { HarnessSet } from "../harnesses/harness_set.ts";
import { inBatches, readFiles, type Reading } from "./file_reading.ts";
import { loadUsageLogs } from "./logs.ts";
import { LARGE_BATCH, type WorkerMessage } from "./quick_reading.ts";

const scope = globalThis as unknown as Pick<Worker, "onmessage" | "postMessage">;
let batches: Promise<Iterator<Reading[]>>;

scope.onmessage = async ({ data }: MessageEvent<WorkerMessage>) => {
  if (data !== "more") {
    batches = loadUsageLogs(new HarnessSet(data.place, { values: data.settings })).then((logs) =>
      inBatches(readFiles(logs, data.files), LARGE_BATCH)
    );
  }
  try {
    const { done, value } = (await batches).next();
    // As text, a batch crosses quicker than its objects would.
    scope.postMessage(done ? null : JSON.stringify(value));
  } catch (error) {
    scope.postMessage(error);
  }
};
