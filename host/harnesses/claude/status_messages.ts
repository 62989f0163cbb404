import type {
  McpServerStatus,
  SDKAPIRetryMessage,
  SDKRateLimitInfo,
  SDKResultMessage,
} from "@anthropic-ai/claude-agent-sdk";
import { addUsage, type Usage } from "../../protocol/delegation.ts";
import { type Problem, problem } from "../../protocol/problem.ts";
import type { McpServerState, RateLimit, SessionInfo, TurnOutcome } from "../../protocol/session.ts";
import { apiModelId } from "./claude_cli.ts";
import { isHostServer } from "./host_tools.ts";
import { usageOf } from "./transcript/entry.ts";

export interface TurnEnd {
  outcome: TurnOutcome;
  problem?: Problem;
  /** The session's own calls in this turn. */
  usage?: Usage;
  /** The CLI's running totals by model id, subagents and earlier runs included. */
  totals?: Record<string, Usage>;
}

export function rateLimitOf({ status, resetsAt }: SDKRateLimitInfo): RateLimit {
  return { status: status === "allowed_warning" ? "warning" : status, resetsAt: resetsAt && resetsAt * 1000 };
}

export function mcpServersOf(servers: Pick<McpServerStatus, "name" | "status" | "error">[]): McpServerState[] {
  return servers.filter(({ name }) => !isHostServer(name)).map(({ name, status, error }) => ({ name, status, error }));
}

/** Says at the first retry what would otherwise show only minutes later, after the last. */
export function retryInfo(
  { error_status, error, attempt, max_retries, usage_limit }: SDKAPIRetryMessage,
): Partial<SessionInfo> {
  if (error_status === 401) return { problem: problem("unauthorized") };
  if (error_status !== 429) {
    return { problem: problem("apiRetry", String(error_status ?? error), attempt, max_retries) };
  }
  return {
    problem: problem("rateLimited", attempt, max_retries),
    ...usage_limit && { rateLimit: rateLimitOf({ status: "rejected", resetsAt: usage_limit.resets_at }) },
  };
}

function failureOf(result: SDKResultMessage, signedIn: boolean): Problem {
  if (result.subtype !== "success") {
    const isGone = result.startup_failure_reason === "resume_target_not_found";
    return isGone ? problem("sessionNotFound", result.session_id) : problem("turnFailed", result.errors.join(" "));
  }
  if (result.api_error_status === 401) return problem("unauthorized");
  return signedIn ? problem("turnFailed", result.result) : problem("signedOut");
}

export function turnEndOf(
  result: SDKResultMessage,
  { stopped, signedIn }: { stopped: boolean; signedIn: boolean },
): TurnEnd {
  const totals: Record<string, Usage> = {};
  for (const [model, each] of Object.entries(result.modelUsage ?? {})) {
    totals[apiModelId(model)] = addUsage(totals[apiModelId(model)], {
      inputTokens: each.inputTokens,
      outputTokens: each.outputTokens,
      cacheReadTokens: each.cacheReadInputTokens,
      cacheWriteTokens: each.cacheCreationInputTokens,
      ...each.costBasis !== "unknown" && { costUsd: each.costUSD },
    });
  }
  const spent = { usage: usageOf(result.usage), totals };
  if (!result.is_error && result.subtype === "success") return { outcome: "completed", ...spent };
  if (stopped || result.terminal_reason?.startsWith("aborted")) return { outcome: "stopped", ...spent };
  return { outcome: "failed", problem: failureOf(result, signedIn), ...spent };
}
