import type { PlaceState, RunConfig } from "../protocol/children.ts";
import type { HarnessEntry } from "../protocol/harnesses.ts";
import type { HarnessId, ModelEntry } from "../protocol/models.ts";
import { type Problem, problem } from "../protocol/problem.ts";
import type { SessionInfo } from "../protocol/session.ts";
import type { HostState } from "../protocol/wire.ts";
import { findModel } from "./models.ts";

/** All that decides what a run config may hold. The cards and the host read the same. */
export interface RunChoices {
  places: PlaceState[];
  /** The header picker's models. */
  sessionCatalog: ModelEntry[];
  /** The orchestrator's model now; empty while unknown. */
  sessionModel: string;
  localCodexModels: boolean;
  /** The names of the saved remotes. */
  remotes: string[];
}

export function runChoices(
  state: Pick<HostState, "children" | "catalog" | "harnesses" | "settings">,
  session: Pick<SessionInfo, "harness" | "model" | "modelId">,
): RunChoices {
  const { models } = state.harnesses?.catalogs[session.harness] ?? state.catalog;
  const own = session.model || session.modelId || "";
  return {
    places: state.children?.places ?? [],
    sessionCatalog: models,
    sessionModel: findModel(models, own)?.id ?? own,
    localCodexModels: state.settings.values.localCodexModels,
    remotes: state.settings.values.remotes.map(({ name }) => name),
  };
}

/** Whether the harness is Claude Code, which takes ids beyond its catalog. */
export function runsClaudeCode(harness: HarnessId): boolean {
  return harness === "builtin" || harness === "claude";
}

/** Built-in with no model means the orchestrator's own. */
export function withSessionModel(config: RunConfig, choices: Pick<RunChoices, "sessionModel">): RunConfig {
  return config.harness === "builtin" && config.modelId === "" ? { ...config, modelId: choices.sessionModel } : config;
}

export function placeOf(config: Pick<RunConfig, "mode" | "remote">, choices: RunChoices): PlaceState | undefined {
  const name = config.mode === "remote" ? config.remote ?? "" : undefined;
  return choices.places.find(({ remote }) => remote === name);
}

/** The host's entries for the config's place, enabled ones first. Until a remote answers, this machine's stand in. */
export function harnessOptions(config: RunConfig, choices: RunChoices): HarnessEntry[] {
  const entries = (placeOf(config, choices) ?? placeOf({ mode: "local" }, choices))?.harnesses ?? [];
  return entries.toSorted((first, second) => Number(second.enabled) - Number(first.enabled));
}

export function hidesLocalCodexModels(config: RunConfig, choices: Pick<RunChoices, "localCodexModels">): boolean {
  return config.harness === "codex" && config.mode === "local" && !choices.localCodexModels;
}

/** The models on offer beside "Default model"; nothing while the catalog is on its way. */
export function offeredModels(config: RunConfig, choices: RunChoices): ModelEntry[] | undefined {
  if (config.harness === "builtin") return choices.sessionCatalog;
  if (hidesLocalCodexModels(config, choices)) return [];
  return placeOf(config, choices)?.catalogs[config.harness]?.models;
}

/** Whether its own harness has the config's model there. Letter case counts: the id reaches the API as it is spelt. */
export function isKnownModel(config: RunConfig, choices: RunChoices): boolean {
  if (config.modelId === "") return true;
  if (runsClaudeCode(config.harness) && config.modelId === choices.sessionModel) return true;
  return (offeredModels(config, choices) ?? []).some(({ id, resolvedId }) => [id, resolvedId].includes(config.modelId));
}

/** What keeps the config's harness from running at its place, as far as is known. */
export function placeProblem(config: RunConfig, choices: RunChoices): Problem | undefined {
  if (config.mode === "remote") {
    if (choices.remotes.length === 0) return problem("noRemotes");
    if (!choices.remotes.includes(config.remote ?? "")) {
      return problem("remoteNotSaved", config.remote ?? "", choices.remotes.join(", "));
    }
    if (config.worktree) return problem("worktreeIsLocal");
  }
  const place = placeOf(config, choices);
  if (!place) return undefined;
  const entry = place.harnesses.find(({ id }) => id === config.harness);
  if (place.problem || entry?.reason) return place.problem ?? entry?.reason;
  return config.worktree && !place.checkout ? problem("worktreeNeedsCommit") : undefined;
}
