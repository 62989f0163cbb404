import type { ModelEntry } from "../../protocol/models.ts";
import type { Settings } from "../../protocol/settings.ts";
import { findModel } from "../../rules/models.ts";
import type { Environment } from "../../store/place.ts";

export const MODEL_VARIABLE = "CLAUDE_CODE_SUBAGENT_MODEL";
export const FORCE_VARIABLE = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE";
/** The first Claude Code that knows `FORCE_VARIABLE`. */
export const FORCE_SINCE_VERSION = "2.1.257";

type SubagentSettings = Pick<Settings, "subagentModel" | "forceSubagentModel">;

export function isForced({ subagentModel, forceSubagentModel }: SubagentSettings): boolean {
  return subagentModel !== "" && forceSubagentModel;
}

export function canForce(cliVersion: string | undefined): boolean {
  return !cliVersion || cliVersion.localeCompare(FORCE_SINCE_VERSION, "en", { numeric: true }) >= 0;
}

/** The variable's value. The CLI would send the picker's `default` entry to the API as a model name. */
export function subagentModelValue(subagentModel: string, models: ModelEntry[]): string {
  return subagentModel.toLowerCase() === "default"
    ? findModel(models, subagentModel)?.resolvedId ?? "opus"
    : subagentModel;
}

/** The variables that carry the subagent model. With none set there are none, so the user's own stay as inherited. */
export function subagentEnv(settings: SubagentSettings, models: ModelEntry[]): Environment {
  if (!settings.subagentModel) return {};
  return {
    [MODEL_VARIABLE]: subagentModelValue(settings.subagentModel, models),
    [FORCE_VARIABLE]: settings.forceSubagentModel ? "1" : "",
  };
}

/**
 * Those that a CLI starts with. It fixes the Agent tool's fields when it first builds its tools, and one that is forced
 * then drops a call's model for good. So every CLI starts unforced, and is forced once it has built them.
 */
export function startingSubagentEnv(settings: SubagentSettings, models: ModelEntry[]): Environment {
  return { ...subagentEnv(settings, models), [FORCE_VARIABLE]: "" };
}

/** The same for a running CLI, which keeps a variable that is left out: clearing means naming the user's own value. */
export function liveSubagentEnv(settings: SubagentSettings, models: ModelEntry[], usersOwn: Environment): Environment {
  return {
    [MODEL_VARIABLE]: usersOwn[MODEL_VARIABLE] ?? "",
    [FORCE_VARIABLE]: usersOwn[FORCE_VARIABLE] ?? "",
    ...subagentEnv(settings, models),
  };
}
