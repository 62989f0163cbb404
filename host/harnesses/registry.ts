// Each export is an `Adapter`. The pickers list their harnesses in the alphabetical order of these names.
export { claude } from "./claude/harness.ts";
export { codex } from "./codex/harness.ts";
export { gemini, userAgents } from "./acp/harness.ts";
