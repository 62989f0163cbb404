import type { RunConfig } from "../protocol/children.ts";
import type { Delegation } from "../protocol/delegation.ts";
import type { Capabilities } from "../protocol/harnesses.ts";
import { BUILT_IN } from "../protocol/models.ts";
import type { Candidate, Level, ModelEntry } from "../protocol/models.ts";
import { problem } from "../protocol/problem.ts";
import { clampLevel, findModel } from "../rules/models.ts";
import { offeredModels, type RunChoices } from "../rules/run_choices.ts";

/** The level that a model gets for the one wished. With none wished, a model that has levels keeps its default. */
export function levelFor(
  wished: Level | undefined,
  model: ModelEntry | undefined,
  can: Capabilities,
): Level | undefined {
  if (can.hidesLevels) return undefined;
  if (model?.levels.length === 0) return "off";
  return wished && model ? clampLevel(wished, model.levels) : wished;
}

/** What the catalog alone says a child will run on. The harness supplies the rest once it has started. */
export function knownSelection(
  config: RunConfig,
  level: Level | undefined,
  choices: RunChoices,
  can: Capabilities,
): Pick<Delegation, "modelId" | "thinkingLevel"> {
  const model = findModel(offeredModels(config, choices) ?? [], config.modelId);
  // A remote CLI may resolve an alias otherwise than the one whose catalog Built-in shows.
  const modelId = config.harness === BUILT_IN && config.mode === "remote" ? undefined : model?.resolvedId;
  if (can.hidesLevels) return { modelId, thinkingLevel: "omit" };
  return modelId ? { modelId, thinkingLevel: levelFor(level, model, can) ?? model!.defaultLevel } : {};
}

/** "Why this model" for a child. `asked` is the id in the orchestrator's call. */
export function explainModel(
  config: RunConfig,
  asked: string | undefined,
  harnessName: string,
): Pick<Delegation, "requestedModel" | "source" | "candidates"> {
  const chosen = config.modelId || undefined;
  const note = problem("childRunsOnDefault", harnessName);
  const candidates: Candidate[] = [
    { source: "runConfig", model: chosen, won: chosen !== undefined },
    { source: "request", model: asked || undefined, won: false },
    { source: "harness", won: chosen === undefined, note: chosen ? undefined : note },
  ];
  return { requestedModel: chosen, source: chosen ? "runConfig" : "harness", candidates };
}
