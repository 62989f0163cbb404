import type { RunConfig } from "../protocol/children.ts";
import type { Delegation } from "../protocol/delegation.ts";
import type { Candidate, Level, ModelEntry } from "../protocol/models.ts";
import { problem } from "../protocol/problem.ts";
import { clampLevel, findModel } from "../rules/models.ts";
import { offeredModels, type RunChoices, runsClaudeCode } from "../rules/run_choices.ts";
import { HARNESS_NAMES } from "./harness_names.ts";

/** The level that a model gets for the one wished. With none wished, a model that has levels keeps its default. */
export function levelFor(wished: Level | undefined, model: ModelEntry | undefined): Level | undefined {
  if (model?.levels.length === 0) return "off";
  return wished && model ? clampLevel(wished, model.levels) : wished;
}

/** What the catalog alone says a child will run on. The harness supplies the rest once it has started. */
export function knownSelection(
  config: RunConfig,
  level: Level | undefined,
  choices: RunChoices,
): Pick<Delegation, "modelId" | "thinkingLevel"> {
  const model = findModel(offeredModels(config, choices) ?? [], config.modelId);
  if (config.harness === "gemini") {
    return { modelId: model?.id === "auto" ? undefined : model?.id, thinkingLevel: "omit" };
  }
  // A remote Claude Code may resolve an alias otherwise than the one whose catalog Built-in shows.
  if (!model || (config.harness === "builtin" && config.mode === "remote")) return {};
  const modelId = runsClaudeCode(config.harness) ? model.resolvedId : model.resolvedId ?? model.id;
  return { modelId, thinkingLevel: levelFor(level, model) ?? model.defaultLevel };
}

/** "Why this model" for a child. `asked` is the id in the orchestrator's call. */
export function explainModel(
  config: RunConfig,
  asked: string | undefined,
): Pick<Delegation, "requestedModel" | "source" | "candidates"> {
  const chosen = config.modelId || undefined;
  const note = problem("childRunsOnDefault", HARNESS_NAMES[config.harness]);
  const candidates: Candidate[] = [
    { source: "runConfig", model: chosen, won: chosen !== undefined },
    { source: "request", model: asked || undefined, won: false },
    { source: "harness", won: chosen === undefined, note: chosen ? undefined : note },
  ];
  return { requestedModel: chosen, source: chosen ? "runConfig" : "harness", candidates };
}
