import type { SessionInfo } from "../../host/protocol/session.ts";
import type { Figures } from "../../host/protocol/usage.ts";
import { figuresOf, sumFigures } from "../../host/rules/figures.ts";

/** A session's own figures include its subagents; its children are processes of their own, and are added. */
export function spendByModel(
  { spend, childSpend = {} }: Pick<SessionInfo, "spend" | "childSpend">,
): Map<string, Figures> {
  const byModel = new Map<string, Figures>();
  for (const [modelId, usage] of [...Object.entries(spend), ...Object.entries(childSpend)]) {
    byModel.set(modelId, sumFigures([figuresOf(usage), byModel.get(modelId) ?? sumFigures([])]));
  }
  return byModel;
}
