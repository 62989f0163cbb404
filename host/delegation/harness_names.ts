import { CLI_NAMES, type CliId } from "../harnesses/task_registry.ts";
import type { HarnessId } from "../protocol/models.ts";

// deno-lint-ignore no-explicit-any
export const HARNESS_NAMES: Record<HarnessId, any> = { builtin: "Built-in", ...CLI_NAMES };

/** The program behind a harness. */
export function cliOf(harness: HarnessId): CliId {
  return harness === "builtin" ? "claude" : harness as CliId;
}
