import type { Messages } from "../../l10n/en.ts";

/** The model and thinking level as every view words them. `off`, `omit` and unknown levels get no words. */
export function modelLabel(
  { modelId, thinkingLevel = "" }: { modelId?: string; thinkingLevel?: string },
  t: Messages,
): string {
  const labels: Record<string, string> = t.delegation.thinking;
  const model = modelId || t.delegation.modelUnknown;
  return Object.hasOwn(labels, thinkingLevel) ? `${model} · ${labels[thinkingLevel]}` : model;
}
