import type { HarnessSet } from "../harnesses/harness_set.ts";
import type { UsageLogs } from "./file_reading.ts";

/** Of every harness that keeps one, installed and allowed or not: what it spent was spent. */
export async function loadUsageLogs(harnesses: HarnessSet): Promise<UsageLogs> {
  const loading = harnesses.all.flatMap(({ id, usageLog }) => usageLog?.().then((log) => [id, log] as const) ?? []);
  return new Map(await Promise.all(loading));
}
