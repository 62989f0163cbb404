import { gemini } from "../acp/harness.ts";
import { asTaskHarness } from "../as_task_harness.ts";

export const geminiHarness = asTaskHarness("gemini", gemini);
