import type { PlaceState, RunConfig } from "../protocol/children.ts";
import type { Capabilities, HarnessEntry } from "../protocol/harnesses.ts";
import { BUILT_IN, type ModelEntry } from "../protocol/models.ts";
import type { DeniedModel } from "../protocol/policy.ts";
import { type Problem, problem } from "../protocol/problem.ts";
import type { SessionInfo } from "../protocol/session.ts";
import type { HostState } from "../protocol/wire.ts";
import { markBarred } from "./barred_models.ts";
import { findModel } from "./models.ts";

/** All that decides what a run config may hold. The cards and the host read the same. */
export interface RunChoices {
  places: PlaceState[];
  /** What Built-in stands for. */
  sessionHarness: Pick<HarnessEntry, "id" | "displayName">;
  /** The header picker's models. */
  sessionCatalog: ModelEntry[];
  /** The orchestrator's model now; empty while unknown. */
  sessionModel: string;
  localCodexModels: boolean;
  /** The names of the saved remotes. */
  remotes: string[];
  deniedModels?: DeniedModel[];
}

export function runChoices(
  state: Pick<HostState, "children" | "harnesses" | "settings" | "policy">,
  session: Pick<SessionInfo, "harness" | "model" | "modelId">,
): RunChoices {
  const { harness: id } = session;
  const models = state.harnesses?.catalogs[id]?.models ?? [];
  const own = session.model || session.modelId || "";
  return {
    places: state.children?.places ?? [],
    sessionHarness: state.harnesses?.entries.find((entry) => entry.id === id) ?? { id, displayName: id },
    sessionCatalog: models,
    sessionModel: findModel(models, own)?.id ?? own,
    localCodexModels: state.settings.values.localCodexModels,
    remotes: state.settings.values.remotes.map(({ name }) => name),
    deniedModels: state.policy?.deniedModels,
  };
}

/** Built-in with no model means the orchestrator's own. */
export function withSessionModel(config: RunConfig, choices: Pick<RunChoices, "sessionModel">): RunConfig {
  return config.harness === BUILT_IN && config.modelId === "" ? { ...config, modelId: choices.sessionModel } : config;
}

export function placeOf(config: Pick<RunConfig, "mode" | "remote">, choices: RunChoices): PlaceState | undefined {
  const name = config.mode === "remote" ? config.remote ?? "" : undefined;
  return choices.places.find(({ remote }) => remote === name);
}

/** Built-in can do what the session's harness can there. In a policy, though, it goes by its own id alone. */
function asBuiltIn(entry: HarnessEntry, others: HarnessEntry[], { sessionHarness }: RunChoices): HarnessEntry {
  const own = others.find(({ id }) => id === sessionHarness.id);
  const noChildren = problem(
    "harnessRunsNoChildren",
    sessionHarness.displayName,
    others.map(({ id }) => id).join(", "),
  );
  const obstacle = own ? own.reason : noChildren;
  const isPolicy = obstacle?.code === "disabledByProject" || obstacle?.code === "disabledByAdministrator";
  const reason = entry.reason ?? (isPolicy ? undefined : obstacle);
  const { localModelsOptIn: _, ...capabilities } = own?.capabilities ?? {};
  return { ...entry, enabled: !reason, reason, capabilities };
}

/** The host's entries for the config's place, enabled ones first. Until a remote answers, this machine's stand in. */
export function harnessOptions(config: RunConfig, choices: RunChoices): HarnessEntry[] {
  const entries = (placeOf(config, choices) ?? placeOf({ mode: "local" }, choices))?.harnesses ?? [];
  const others = entries.filter(({ id }) => id !== BUILT_IN);
  return entries.map((entry) => entry.id === BUILT_IN ? asBuiltIn(entry, others, choices) : entry)
    .sort((first, second) => Number(second.enabled) - Number(first.enabled));
}

function entryOf(config: RunConfig, choices: RunChoices): HarnessEntry | undefined {
  return harnessOptions(config, choices).find(({ id }) => id === config.harness);
}

/** What the config's harness can do; nothing until a place has answered. */
export function capabilitiesOf(config: RunConfig, choices: RunChoices): Capabilities {
  return entryOf(config, choices)?.capabilities ?? {};
}

/** Whether the user may name a model that the config's harness does not list. */
export function takesAnyModelId(config: RunConfig, choices: RunChoices): boolean {
  return Boolean(capabilitiesOf(config, choices).anyModelId);
}

export function hidesLocalModels(config: RunConfig, choices: RunChoices): boolean {
  return Boolean(capabilitiesOf(config, choices).localModelsOptIn) && config.mode === "local" &&
    !choices.localCodexModels;
}

/** The models on offer beside "Default model"; nothing while the catalog is on its way. */
export function offeredModels(config: RunConfig, choices: RunChoices): ModelEntry[] | undefined {
  if (config.harness === BUILT_IN) return choices.sessionCatalog;
  if (hidesLocalModels(config, choices)) return [];
  const models = placeOf(config, choices)?.catalogs[config.harness]?.models;
  return models && markBarred(models, choices.deniedModels ?? []);
}

/** Whether its own harness has the config's model there. Letter case counts: the id reaches the API as it is spelt. */
export function isKnownModel(config: RunConfig, choices: RunChoices): boolean {
  if (config.modelId === "") return true;
  const takesSessionModel = config.harness === BUILT_IN ||
    (config.harness === choices.sessionHarness.id && takesAnyModelId(config, choices));
  if (takesSessionModel && config.modelId === choices.sessionModel) return true;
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
  const entry = entryOf(config, choices);
  if (place.problem || entry?.reason) return place.problem ?? entry?.reason;
  return config.worktree && !place.checkout ? problem("worktreeNeedsCommit") : undefined;
}
