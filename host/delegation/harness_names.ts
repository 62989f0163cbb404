import { CLI_NAMES, type CliId } from "../harnesses/registry.ts";
import type { HarnessId } from "../protocol/models.ts";

export const HARNESS_NAMES: Record<HarnessId, string> = { builtin: "Built-in", ...CLI_NAMES };

/** The program behind a harness. */
export function cliOf(harness: HarnessId): CliId {
  return harness === "builtin" ? "claude" : harness;
}
