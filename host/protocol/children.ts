import * as z from "zod/mini";
import { HARNESS_IDS } from "./models.ts";
import { modelIdSchema } from "./settings.ts";

export const runConfigSchema = z.object({
  harness: z.enum(HARNESS_IDS),
  modelId: modelIdSchema,
  mode: z.enum(["local", "remote"]),
  remote: z.optional(z.string()),
  worktree: z.optional(z.boolean()),
});
export type RunConfig = z.infer<typeof runConfigSchema>;

/** The plan card or the confirmation card. */
export interface RunRequest {
  kind: "run";
  config: RunConfig;
}

export const runAnswerSchema = z.object({ decision: z.literal("launch"), config: runConfigSchema });

/** What a child's record holds beyond a subagent's. */
export interface ChildDetails {
  remote?: string;
}

export type ChildrenState = Record<never, never>;

export const childrenCommands = {};
