import type { HarnessId } from "../../protocol/models.ts";

export const HARNESS_NAMES: Record<HarnessId, string> = {
  builtin: "Built-in",
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
};
