import { asTaskHarness } from "../as_task_harness.ts";
import { codex } from "./harness.ts";

export const codexHarness = asTaskHarness("codex", codex);
