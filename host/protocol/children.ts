import * as z from "zod/mini";
import { returning } from "./command.ts";
import type { HarnessEntry } from "./harnesses.ts";
import { BUILT_IN } from "./models.ts";
import type { DiffHunk } from "./items.ts";
import type { HarnessId, Level, ModelEntry, ThinkingLevel } from "./models.ts";
import type { Problem } from "./problem.ts";
import { harnessIdSchema, modelIdSchema } from "./settings.ts";

/** Strict, because a misspelt key would otherwise mean "Default model" without a word. */
export const runConfigSchema = z.pipe(
  z.strictObject({
    harness: z.optional(z.string().check(z.trim(), z.toLowerCase(), z.maxLength(64))),
    modelId: z.optional(modelIdSchema),
    mode: z.optional(z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(["", "local", "remote"]))),
    remote: z.nullish(z.string().check(z.trim())),
    worktree: z.optional(z.boolean()),
  }),
  z.transform(({ harness, modelId, mode, remote, worktree }): RunConfig => {
    const place = mode || (remote ? "remote" : "local");
    return {
      harness: harness || BUILT_IN,
      modelId: modelId ?? "",
      mode: place,
      ...(place === "remote" && remote ? { remote } : {}),
      ...(worktree ? { worktree } : {}),
    };
  }),
);

/** What children run on, and where. */
export interface RunConfig {
  harness: HarnessId;
  /** The harness's raw id; empty for "Default model". */
  modelId: string;
  mode: "local" | "remote";
  /** The name of a saved remote. */
  remote?: string;
  worktree?: boolean;
}

export interface AgentTask {
  name: string;
  prompt: string;
}

export type DroppedRules = Partial<Record<HarnessId, string[]>>;

/** The plan card or the confirmation card. */
export interface RunRequest {
  kind: "run";
  card: "plan" | "confirmation";
  config: RunConfig;
  /** The config against which differences are marked. */
  active?: RunConfig;
  summary?: string;
  basePrompt?: string;
  agents: AgentTask[];
  /** Set where the level asked for is above the parent's. */
  raisedLevel?: { requested: Level; parent?: ThinkingLevel };
  /** The parent's deny rules that each harness cannot enforce. Launching on it accepts that. */
  droppedRules: DroppedRules;
}

export const runAnswerSchema = z.object({ decision: z.literal("launch"), config: runConfigSchema });

export interface HarnessCatalog {
  models: ModelEntry[];
  /** What "Default model" runs on there now, where the harness can tell. */
  defaultModelId?: string;
  /** Why there are none. */
  problem?: Problem;
}

/** What a git folder has checked out. */
export interface Checkout {
  /** Empty on a detached head. */
  branch: string;
  commit: string;
  /** Whether it has uncommitted changes. */
  dirty: boolean;
}

/** What the host knows of this machine or of one remote. */
export interface PlaceState {
  /** Absent for this machine. */
  remote?: string;
  harnesses: HarnessEntry[];
  /** A catalog is absent until it has arrived. */
  catalogs: Partial<Record<HarnessId, HarnessCatalog>>;
  /** Absent outside a git repository. */
  checkout?: Checkout;
  /** Why a remote cannot be reached. */
  problem?: Problem;
}

/** Holds the places that a card or a tool has asked about. */
export interface ChildrenState {
  places: PlaceState[];
}

export interface ChildWorktree {
  path: string;
  branch: string;
  /** The commit that it started from. */
  base: string;
  /** The process of the host that made it. */
  hostPid: number;
  /** `open` while the child runs; `changed` waits for Apply, Keep or Discard; `removed` held nothing new. */
  state: "open" | "changed" | "applied" | "kept" | "discarded" | "removed";
}

/** What a child's record holds beyond a subagent's. */
export interface ChildDetails {
  remote?: string;
  /** The remote's folder. */
  folder?: string;
  checkout?: Checkout;
  worktree?: ChildWorktree;
  /** On a remote or in a worktree: the first of the files that changed while it ran, and how many there are. */
  changed?: { files: string[]; count: number };
  /** In a worktree: likewise, the files and folders there that git ignores. */
  ignored?: { files: string[]; count: number };
  /** Why its changes could not be listed. */
  changesProblem?: Problem;
  /** Deny rules that the user agreed to run it without. */
  droppedRules?: string[];
  /** The parent has had its report. */
  reported?: true;
}

export interface FileDiff {
  path: string;
  /** Empty for a binary file, or one too large to show. */
  hunks: DiffHunk[];
}

const child = z.object({ sessionId: z.guid(), delegationId: z.string() });

export const childrenCommands = {
  /**
   * Publishes a place's harnesses and checkout, and the catalog of the harness named.
   * With `refresh`, nothing comes from memory.
   */
  "children.inspect": returning()(z.object({
    remote: z.optional(z.string()),
    harness: z.optional(harnessIdSchema),
    refresh: z.optional(z.boolean()),
  })),
  /** Connects to a remote, saved or not, and says what it has. */
  "children.testRemote": returning<Pick<PlaceState, "harnesses" | "checkout">>()(
    z.object({ name: z.string(), destination: z.string(), folder: z.string() }),
  ),
  /** Replaces the session's active config or, with none given, revokes it. */
  "children.setConfig": returning()(z.object({ sessionId: z.guid(), config: z.optional(runConfigSchema) })),
  "children.worktreeDiff": returning<FileDiff[]>()(child),
  "children.keepWorktree": returning()(child),
  "children.discardWorktree": returning()(child),
};
