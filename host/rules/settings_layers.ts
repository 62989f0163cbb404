import type { Candidate } from "../protocol/models.ts";
import type { LayeredKey, ModelOverride, Settings, SettingsLayer, SettingsState } from "../protocol/settings.ts";
import { DEFAULT_SETTINGS, FIRST_HARNESS } from "./default_settings.ts";
import { isSameType } from "./models.ts";

type Layers = SettingsState["layers"];

/** Weakest first. */
export const LAYERS: SettingsLayer[] = ["user", "project", "personal"];

/** A layer's values, with Claude Code's default model under one key, whichever of its two the file uses. */
function ownValues(layers: Layers, layer: SettingsLayer): Partial<Settings> {
  const { values } = layers[layer];
  const model = values.model || (values.harnessModels?.[FIRST_HARNESS] ?? values.model);
  return model === undefined ? values : { ...values, model };
}

function over(below: Settings, values: Partial<Settings>): Settings {
  const { agentModelOverrides: rows = [], harnessModels, model } = values;
  const isReplaced = (row: ModelOverride): boolean => rows.some(({ name }) => isSameType(name, row.name));
  const models = Object.entries({ ...below.harnessModels, ...harnessModels });
  return {
    ...below,
    ...values,
    harnessModels: Object.fromEntries(models.filter(([id]) => id !== FIRST_HARNESS || model === undefined)),
    agentModelOverrides: [...rows, ...below.agentModelOverrides.filter((row) => !isReplaced(row))],
  };
}

/** What is in force with the layers up to `top`. Default models merge by harness, and per-type rows by type. */
export function mergeLayers(layers: Layers, top: SettingsLayer = "personal"): Settings {
  const user = { ...DEFAULT_SETTINGS, ...layers.user.values };
  return LAYERS.slice(1, LAYERS.indexOf(top) + 1).reduce((below, layer) => over(below, ownValues(layers, layer)), user);
}

/** The layers that set a key, weakest first. `part` is the harness in `harnessModels`, or the type of a row. */
export function layersSetting(layers: Layers, key: LayeredKey, part = ""): SettingsLayer[] {
  return LAYERS.filter((layer) => {
    const values = ownValues(layers, layer);
    if (key === "harnessModels") return Object.hasOwn(values.harnessModels ?? {}, part);
    if (key === "agentModelOverrides") return values[key]?.some(({ name }) => isSameType(name, part));
    return values[key] !== undefined;
  });
}

/** Names the layer behind each candidate that is a setting. With only the user's own in use there is nothing to tell. */
export function withLayers(candidates: Candidate[], type: string, layers: Layers): Candidate[] {
  if (LAYERS.slice(1).every((layer) => Object.keys(layers[layer].values).length === 0)) return candidates;
  return candidates.map((candidate) => {
    const { source, model } = candidate;
    const key = source === "row"
      ? "agentModelOverrides"
      : ["force", "subagentModel"].includes(source) && "subagentModel";
    const layer = model && key && layersSetting(layers, key, type).at(-1);
    return layer ? { ...candidate, layer } : candidate;
  });
}
