import { addUsage, type Delegation, type Usage } from "../../host/protocol/delegation.ts";

/** Of at least one part. */
export function sumUsage(parts: Usage[]): Usage {
  return parts.reduce((total, part) => addUsage(total, part));
}

/** A session's own figures include its subagents; its children are processes of their own, and are added. */
export function spendByModel(sessionSpend: Record<string, Usage>, delegations: Delegation[]): Map<string, Usage> {
  const spend = new Map(Object.entries(sessionSpend));
  for (const { type, modelId = "", usage } of delegations) {
    if (type === "child" && usage) spend.set(modelId, addUsage(spend.get(modelId), usage));
  }
  return spend;
}
