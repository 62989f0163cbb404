// What the pickers offer. A saved value that the catalog lacks is always among the choices, marked.
import { type Catalog, isLevel, type Level, LEVELS, type ModelEntry } from "../../host/protocol/models.ts";
import type { SessionInfo } from "../../host/protocol/session.ts";
import type { ModelOverride, Settings } from "../../host/protocol/settings.ts";
import { FIRST_HARNESS } from "../../host/rules/default_settings.ts";
import { findModel, isSameType } from "../../host/rules/models.ts";
import type { Messages } from "../../l10n/en.ts";
import type { Choice } from "../kit/controls.ts";

/** The value of "Other model id…". No model id holds a control character. */
export const OTHER_MODEL = "\tother";
/** The catalog's own entry for giving no model, which the empty choice stands for. */
const CLI_DEFAULT = "default";

/** Greys the choice of a barred model, and says who bars it and why. */
export function unlessBarred(choice: Choice, barred: ModelEntry["barred"], t: Messages): Choice {
  if (!barred) return choice;
  const owner = barred.code === "barredByProject" ? "project" : "administrator";
  return { ...choice, label: t.layers.barred[owner](choice.label, String(barred.args[2])), disabled: true };
}

function withSaved(models: ModelEntry[], saved: string, label: (id: string) => string, t: Messages): Choice[] {
  const choices = models.filter(({ id }) => id !== CLI_DEFAULT || id === saved)
    .map(({ id, displayName, barred }) => unlessBarred({ value: id, label: displayName }, barred, t));
  return !saved || choices.some(({ value }) => value === saved)
    ? choices
    : [...choices, { value: saved, label: label(saved) }];
}

function listedModels({ models }: Catalog, saved: string, t: Messages): Choice[] {
  const known = findModel(models, saved);
  return withSaved(models, saved, (id) => known ? `${known.displayName} (${id})` : t.shell.notListed(id), t);
}

/** For the default model and the session model. */
export function modelChoices(catalog: Catalog, saved: string, t: Messages): Choice[] {
  const named = catalog.models.filter(({ id }) => id !== CLI_DEFAULT);
  const cliDefault = findModel(named, catalog.cliDefaultModelId)?.displayName ?? catalog.cliDefaultModelId;
  return [{ value: "", label: t.shell.cliDefault(cliDefault) }, ...listedModels(catalog, saved, t)];
}

/** The change to the settings that makes `model` a harness's default; an empty one leaves it to the harness. */
export function withDefaultModel(
  { harnessModels }: Pick<Settings, "harnessModels">,
  harness: string,
  model: string,
): Partial<Settings> {
  const { [harness]: saved, ...others } = harnessModels;
  if (harness === FIRST_HARNESS) return saved ? { model, harnessModels: others } : { model };
  return { harnessModels: model ? { ...others, [harness]: model } : others };
}

/** Whether a row or an unforced fallback is skipped at launch. Nothing is claimed before the CLI has reported. */
export function hookRejects({ hookModels }: Catalog, model: string): boolean {
  return model !== "" && hookModels.length > 0 && !hookModels.includes(model.toLowerCase());
}

/** For a per-type row: only what the Agent hook accepts. */
export function hookModelChoices(catalog: Catalog, saved: string, t: Messages): Choice[] {
  const accepted = catalog.hookModels.map((id) => ({
    displayName: id,
    levels: [],
    ...findModel(catalog.models, id),
    id,
  }));
  const label = hookRejects(catalog, saved) ? t.settings.notApplying : String;
  return [{ value: "", label: t.settings.notSet }, ...withSaved(accepted, saved, label, t)];
}

export function subagentModelChoices(catalog: Catalog, saved: string, t: Messages): Choice[] {
  return [{ value: "", label: t.settings.inherit }, ...listedModels(catalog, saved, t)];
}

/** An unlisted model may be asked for any of the catalog's levels, which the CLI then clamps. */
function levelsOf(models: ModelEntry[], entry: ModelEntry | undefined): Level[] {
  return entry?.levels ?? LEVELS.filter((level) => models.some(({ levels }) => levels.includes(level)));
}

export function subagentLevelChoices(
  { models }: Catalog,
  { subagentModel, subagentThinkingLevel }: Pick<Settings, "subagentModel" | "subagentThinkingLevel">,
  t: Messages,
): Choice<Level | "">[] {
  const levels = levelsOf(models, findModel(models, subagentModel));
  return levelChoices(models.length > 0 ? { levels } : undefined, subagentThinkingLevel, t.settings.notSet, t);
}

/** Only the levels that the model supports, after the choice of none. */
export function levelChoices(
  model: Pick<ModelEntry, "levels"> | undefined,
  saved: Level | "",
  noneLabel: string,
  t: Messages,
): Choice<Level | "">[] {
  const choices = (model?.levels ?? []).map((value) => ({ value, label: t.shell.levels[value] }));
  if (saved && !model?.levels.includes(saved)) {
    const name = t.shell.levels[saved];
    choices.push({ value: saved, label: model ? t.shell.unsupportedLevel(name) : name });
  }
  return [{ value: "", label: noneLabel }, ...choices];
}

/** For the header. The chosen level's entry names the level in use, where the CLI reports another. */
export function sessionLevelChoices(
  { models, cliDefaultModelId }: Catalog,
  { model, modelId, chosenLevel, thinkingLevel }: SessionInfo,
  t: Messages,
): Choice<Level | "">[] {
  const words = t.shell;
  const entry = findModel(models, modelId) ?? findModel(models, model || cliDefaultModelId);
  const levels = thinkingLevel === "omit" ? [] : levelsOf(models, entry);
  const reported = isLevel(thinkingLevel) ? thinkingLevel : undefined;
  const ownLevel = !chosenLevel && reported || entry?.defaultLevel;
  const noneLabel = words.defaultLevel(ownLevel && words.levels[ownLevel]);
  return levelChoices(models.length > 0 ? { levels } : undefined, chosenLevel ?? "", noneLabel, t).map((choice) =>
    reported && reported !== chosenLevel && choice.value === chosenLevel
      ? { ...choice, label: words.levelInstead(words.levels[reported], words.levels[chosenLevel]) }
      : choice
  );
}

/**
 * The known agent types and the names in the table, each once, in Claude Code's spelling where it has one.
 * Sorted, so that neither source's order matters.
 */
export function typeChoices(agentTypes: { name: string }[], rows: ModelOverride[]): string[] {
  const sorted = (named: { name: string }[]) => named.map(({ name }) => name).sort();
  const names = [...sorted(agentTypes), ...sorted(rows)];
  return names.filter((name, index) => name && names.findIndex((other) => isSameType(other, name)) === index)
    .sort((a, b) => a.localeCompare(b, "en"));
}

/** Whether the per-type rows have no effect. */
export function overridesAreIgnored(
  settings: Pick<Settings, "subagentModel" | "forceSubagentModel" | "agentModelOverrides">,
): boolean {
  return settings.subagentModel !== "" && settings.forceSubagentModel && settings.agentModelOverrides.length > 0;
}
