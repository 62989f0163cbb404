import { HarnessSet } from "../../host/harnesses/harness_set.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";

/** The CLIs that the tests install. */
export const CLI_IDS = ["claude", "codex", "gemini"] as const;
export type CliId = (typeof CLI_IDS)[number];

/** What a child can run on. */
export const HARNESS_IDS = ["builtin", ...CLI_IDS] as const;

export function harnessNamed(id: string, settings: object = {}) {
  return new HarnessSet({ project: "", dataDir: "", env: {} }, { values: { ...DEFAULT_SETTINGS, ...settings } }).get(
    id,
  );
}
