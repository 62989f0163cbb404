import type { RunConfig } from "../../../host/protocol/children.ts";
import { BUILT_IN, type HarnessId } from "../../../host/protocol/models.ts";
import {
  harnessOptions,
  isKnownModel,
  offeredModels,
  placeOf,
  placeProblem,
  type RunChoices,
  takesAnyModelId,
  withSessionModel,
} from "../../../host/rules/run_choices.ts";

/** The state of a run config that is being edited, on either card or in the bar. */
export interface RunEdit {
  config: RunConfig;
  /** "Other model id…" is chosen, so the model is whatever is typed. */
  typing: boolean;
  /** The model was picked for another place, and stands only if this one's catalog has it too. */
  carried?: boolean;
}

export type RunChange =
  | { type: "harness"; harness: HarnessId }
  /** With no remote, this machine. */
  | { type: "place"; remote?: string }
  | { type: "model"; modelId: string }
  | { type: "typedModel"; text: string }
  | { type: "worktree"; worktree: boolean };

export type ModelOption =
  | { kind: "default" }
  | { kind: "model"; id: string }
  | { kind: "other" };

export function startEdit(config: RunConfig): RunEdit {
  return { config, typing: false };
}

/** The config that the edit stands for under the catalogs of this moment: what is shown, and what Launch sends. */
export function editedConfig({ config, typing, carried }: RunEdit, choices: RunChoices): RunConfig {
  if (typing) return { ...config, modelId: config.modelId.trim() };
  const offered = offeredModels(config, choices);
  if (config.harness === BUILT_IN) return offered?.length ? withSessionModel(config, choices) : config;
  // Where any id is taken, one beyond the catalog is one that the user typed earlier, or the session's own.
  const stands = !offered || (takesAnyModelId(config, choices) && !carried) || isKnownModel(config, choices);
  return stands ? config : { ...config, modelId: "" };
}

export function applyChange(edit: RunEdit, change: RunChange, choices: RunChoices): RunEdit {
  const config = edit.typing ? edit.config : editedConfig(edit, choices);
  switch (change.type) {
    case "harness": {
      const entry = harnessOptions(config, choices).find(({ id }) => id === change.harness);
      if (!entry?.enabled || entry.id === config.harness) return edit;
      const modelId = entry.id === BUILT_IN ? choices.sessionCatalog[0]?.id ?? "" : "";
      return startEdit({ ...config, harness: entry.id, modelId });
    }
    case "place": {
      const { harness, modelId, worktree } = config;
      const moved: RunConfig = change.remote === undefined
        ? { harness, modelId, mode: "local", ...(worktree ? { worktree } : {}) }
        : { harness, modelId, mode: "remote", remote: change.remote };
      const wasTyped = edit.typing ||
        (takesAnyModelId(config, choices) && !edit.carried && !isKnownModel(config, choices));
      return { typing: edit.typing, config: moved, carried: !wasTyped };
    }
    case "model": {
      const chosen = { ...config, modelId: change.modelId };
      return isKnownModel(chosen, choices) ? startEdit(chosen) : edit;
    }
    case "typedModel":
      return takesAnyModelId(config, choices) ? { typing: true, config: { ...config, modelId: change.text } } : edit;
    case "worktree": {
      const { worktree: _, ...rest } = config;
      return { ...edit, config: change.worktree && config.mode === "local" ? { ...rest, worktree: true } : rest };
    }
  }
}

/** The model picker's entries, in order. The chosen model is always among them. */
export function modelOptions(edit: RunEdit, choices: RunChoices): ModelOption[] {
  const config = editedConfig(edit, choices);
  const offered = offeredModels(config, choices) ?? [];
  const options: ModelOption[] = offered.map(({ id }) => ({ kind: "model", id }));
  if (config.harness !== BUILT_IN || offered.length === 0 || config.modelId === "") {
    options.unshift({ kind: "default" });
  }
  const ownModel = config.harness === BUILT_IN && offered.length > 0 ? choices.sessionModel : "";
  for (const id of new Set([ownModel, edit.typing ? "" : config.modelId])) {
    if (id && !offered.some((model) => model.id === id)) options.push({ kind: "model", id });
  }
  if (takesAnyModelId(config, choices) && (offered.length > 0 || edit.typing)) options.push({ kind: "other" });
  return options;
}

/** Whether Launch is on: the place has answered, nothing is wrong there, and the model is settled. */
export function canLaunch(edit: RunEdit, choices: RunChoices): boolean {
  const config = editedConfig(edit, choices);
  if (!placeOf(config, choices) || placeProblem(config, choices)) return false;
  if (edit.typing) return config.modelId !== "";
  return (takesAnyModelId(config, choices) && !edit.carried) || isKnownModel(config, choices);
}
