import { type Level, LEVELS, type ModelEntry } from "../protocol/models.ts";

/** Clamps as Claude Code does: to the nearest supported level below, else the lowest; `off` for a model with none. */
export function clampLevel(level: Level, supported: readonly Level[]): Level {
  const offered = LEVELS.filter((each) => supported.includes(each));
  return offered.findLast((each) => LEVELS.indexOf(each) <= LEVELS.indexOf(level)) ?? offered[0] ?? "off";
}

/** Finds a model by its own id or, failing that, by the id that the API gets. Like the CLI, it ignores letter case. */
export function findModel(models: readonly ModelEntry[], id: string | undefined): ModelEntry | undefined {
  if (!id) return undefined;
  const isIt = (other?: string): boolean => other?.toLowerCase() === id.toLowerCase();
  return models.find((model) => isIt(model.id)) ?? models.findLast((model) => isIt(model.resolvedId));
}

/** The CLI matches a type without regard to case, spaces, dashes and underscores. */
export function isSameType(left: string, right: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  return plain(left) === plain(right);
}
