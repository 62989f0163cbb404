import type {
  McpServerStatus,
  SDKAPIRetryMessage,
  SDKRateLimitInfo,
  SDKResultMessage,
} from "@anthropic-ai/claude-agent-sdk";
import { addUsage, type Usage } from "../../protocol/delegation.ts";
import { type Problem, problem } from "../../protocol/problem.ts";
import type { McpServerState, RateLimit } from "../../protocol/session.ts";
import type { Refusal, TurnEnd } from "../harness.ts";
import { HOST_SERVER } from "../run_tool.ts";
import { apiModelId } from "./claude_cli.ts";

export function rateLimitOf({ status, resetsAt, isUsingOverage }: SDKRateLimitInfo): RateLimit {
  // The CLI says `rejected` of the plan's own limit, while requests go through.
  if (isUsingOverage) return { status: "warning", resetsAt: resetsAt && resetsAt * 1000, isOnExtraUsage: true };
  return { status: status === "allowed_warning" ? "warning" : status, resetsAt: resetsAt && resetsAt * 1000 };
}

export function mcpServersOf(servers: Pick<McpServerStatus, "name" | "status" | "error">[]): McpServerState[] {
  return servers.filter(({ name }) => name !== HOST_SERVER).map(({ name, status, error }) => ({ name, status, error }));
}

export function refusalOf(status: number | null | undefined): Refusal | undefined {
  return status === 401 ? "signIn" : status === 429 ? "rateLimit" : undefined;
}

/** Says at the first retry what would otherwise show only minutes later, after the last. */
export function retryProblem({ error_status, error, attempt, max_retries }: SDKAPIRetryMessage): Problem {
  if (error_status === 401) return problem("unauthorized");
  if (error_status === 429) return problem("rateLimited", attempt, max_retries);
  return problem("apiRetry", String(error_status ?? error), attempt, max_retries);
}

/** The CLI's running totals by model id, subagents and earlier runs included. */
export function totalsOf({ modelUsage }: SDKResultMessage): Record<string, Usage> {
  const totals: Record<string, Usage> = {};
  for (const [model, each] of Object.entries(modelUsage ?? {})) {
    totals[apiModelId(model)] = addUsage(totals[apiModelId(model)], {
      inputTokens: each.inputTokens,
      outputTokens: each.outputTokens,
      cacheReadTokens: each.cacheReadInputTokens,
      cacheWriteTokens: each.cacheCreationInputTokens,
      ...each.costBasis !== "unknown" && { costUsd: each.costUSD },
    });
  }
  return totals;
}

/** @param signedOut What to say where the API refuses the key; with `hasKey` false, it says that of any failure. */
export function turnEndOf(
  result: SDKResultMessage,
  { stopped, hasKey, signedOut }: { stopped: boolean; hasKey: boolean; signedOut: Problem },
): TurnEnd {
  if (!result.is_error && result.subtype === "success") return { outcome: "completed" };
  if (stopped || result.terminal_reason?.startsWith("aborted")) return { outcome: "stopped" };
  const failure = (detail: string): Problem => problem("harnessFailed", "Claude Code", detail);
  if (result.subtype !== "success") {
    const isGone = result.startup_failure_reason === "resume_target_not_found";
    return {
      outcome: "failed",
      problem: isGone ? problem("sessionNotFound", result.session_id) : failure(result.errors.join(" ")),
    };
  }
  const refusal = hasKey ? refusalOf(result.api_error_status) : "signIn";
  return { outcome: "failed", refusal, problem: refusal === "signIn" ? signedOut : failure(result.result) };
}
