import type { Problem } from "./problem.ts";

/** The thinking scale, lowest first. */
export const LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Level = (typeof LEVELS)[number];
/** `omit`: the request has no level, or the harness neither takes nor reports one. */
export type ThinkingLevel = Level | "omit";

/** A harness of the registry, an ACP agent of the settings or, for a child, `builtin`: one like its session. */
export type HarnessId = string;
/** For a child: the harness that its session is on, set up as the session is. */
export const BUILT_IN = "builtin";

export const PERMISSION_MODES = ["default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

export interface ModelEntry {
  /** What is stored and passed to the harness; may be an alias. */
  id: string;
  displayName: string;
  description?: string;
  /** What the model API gets for `id`, where the harness says. */
  resolvedId?: string;
  /** The `id` of the model that runs in its place in plan mode. */
  plansWith?: string;
  levels: Level[];
  defaultLevel?: Level;
  /** In tokens, where the harness says. */
  contextWindow?: number;
  /** Why a policy does not allow it. */
  barred?: Problem;
}

export interface AgentType {
  name: string;
  description: string;
  /** The definition's own model, or `inherit`. */
  model?: string;
}

export interface SlashCommand {
  name: string;
  description: string;
  argumentHint: string;
}

/** What a harness last reported for this project. */
export interface Catalog {
  models: ModelEntry[];
  agentTypes: AgentType[];
  commands: SlashCommand[];
  /** The models that the Agent hook accepts: all that a per-type row or an unforced fallback can deliver. */
  hookModels: string[];
  /** What a session runs on when no model is given. */
  cliDefaultModelId?: string;
  cliDefaultPermissionMode?: PermissionMode;
  signedIn?: boolean;
  cliVersion?: string;
  refreshing: boolean;
  /** Why the last refresh failed; the lists then come from the cache. */
  problem?: Problem;
}

/** What a CLI says of itself. */
export type CatalogReport = Omit<Catalog, "refreshing" | "problem">;

/** Who can decide a delegate's model. */
export const MODEL_SOURCES = [
  "force",
  "fork",
  /** The user's pick on the fan-out card. */
  "fanOut",
  "row",
  "request",
  "agentFile",
  "subagentModel",
  /** A variable in the user's own environment or Claude Code settings. */
  "environment",
  /** The harness's own default, or a fallback that it made by itself. */
  "harness",
  "parent",
  /** A child's approved run config. */
  "runConfig",
] as const;
export type ModelSource = (typeof MODEL_SOURCES)[number];

/** One line of "Why this model". */
export interface Candidate {
  source: ModelSource;
  /** Absent where this source asks for nothing. */
  model?: string;
  won: boolean;
  /** Where the value comes from, or why it does not apply. */
  note?: Problem;
  /** The layer of the settings that it comes from, where the project has any of its own. */
  layer?: "user" | "project" | "personal";
}

/** What an agent type would run on now. */
export interface PreviewRow {
  type: string;
  modelId?: string;
  thinkingLevel?: ThinkingLevel;
  source: ModelSource;
  orchestratorMayChoose: boolean;
  candidates: Candidate[];
}

export function isLevel(value: unknown): value is Level {
  return LEVELS.includes(value as Level);
}
