import type { Delegation, Usage } from "../../host/protocol/delegation.ts";

/** The cost is absent unless some part has one. */
export function sumUsage(parts: Usage[]): Usage {
  const sum = (key: keyof Usage): number => parts.reduce((total, part) => total + (part[key] ?? 0), 0);
  return {
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cacheReadTokens: sum("cacheReadTokens"),
    cacheWriteTokens: sum("cacheWriteTokens"),
    costUsd: parts.some((part) => part.costUsd !== undefined) ? sum("costUsd") : undefined,
  };
}

/** A session's own figures include its subagents; its children are processes of their own, and are added. */
export function spendByModel(sessionSpend: Record<string, Usage>, delegations: Delegation[]): Map<string, Usage> {
  const spend = new Map(Object.entries(sessionSpend));
  for (const { type, modelId = "", usage } of delegations) {
    if (type !== "child" || !usage) continue;
    const before = spend.get(modelId);
    spend.set(modelId, before ? sumUsage([before, usage]) : usage);
  }
  return spend;
}
