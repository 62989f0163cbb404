import type { ChildDetails } from "./children.ts";
import type { Candidate, HarnessId, ModelSource, ThinkingLevel } from "./models.ts";
import type { Problem } from "./problem.ts";

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** An estimate; absent where none of the tokens has a price. */
  costUsd?: number;
  /** Set where `costUsd` leaves some tokens out, since they have no price. */
  unpricedTokens?: number;
}

export type DelegationStatus = "queued" | "running" | "completed" | "failed" | "stopped" | "interrupted";

/** The one record of a subagent or child. A value that is not known yet is absent. */
export interface Delegation {
  id: string;
  name: string;
  /** The agent type of a subagent; `child` for a child. */
  type: string;
  harness: HarnessId;
  status: DelegationStatus;
  /** The delegation that started this one; absent under the session itself. */
  parentId?: string;
  /** The tool item that started it, or the prompt that is a skill's command, which is where its node shows. */
  toolId?: string;
  /** Claude Code's own id for a subagent. */
  agentId?: string;
  task: string;
  requestedModel?: string;
  modelId?: string;
  thinkingLevel?: ThinkingLevel;
  source?: ModelSource;
  /** In order of precedence. */
  candidates: Candidate[];
  /** Why it runs on another model than the user's settings asked for. */
  warning?: Problem;
  /** The same for its level. */
  levelWarning?: Problem;
  /** The tool that it is using now. */
  activity?: string;
  result?: string;
  failure?: Problem;
  /** Milliseconds since the epoch. */
  startedAt: number;
  endedAt?: number;
  usage?: Usage;
  /** It ran in the session that this one is a fork of, and counts there. */
  isInherited?: true;
  child?: ChildDetails;
}

export function isActive({ status }: Pick<Delegation, "status">): boolean {
  return status === "queued" || status === "running";
}

export function totalTokens(usage: Usage): number {
  return usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
}

/** Adds `other` to `usage` or, with a sign of -1, takes it away. */
export function addUsage(usage: Usage | undefined, other: Usage | undefined, sign: 1 | -1 = 1): Usage {
  const sum = (key: keyof Usage): number => (usage?.[key] ?? 0) + sign * (other?.[key] ?? 0);
  return {
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cacheReadTokens: sum("cacheReadTokens"),
    cacheWriteTokens: sum("cacheWriteTokens"),
    ...(usage?.costUsd ?? other?.costUsd) !== undefined && { costUsd: sum("costUsd") },
  };
}
