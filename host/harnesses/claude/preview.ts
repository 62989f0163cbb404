import type { Level, ModelEntry, PreviewRow } from "../../protocol/models.ts";
import type { Settings } from "../../protocol/settings.ts";
import type { Environment } from "../../store/place.ts";
import type { Choice } from "../harness.ts";
import type { DefinedType } from "./agent_types.ts";
import type { Effective } from "./claude_cli.ts";
import { chooseSubagent, type SubagentCase } from "./subagent_choice.ts";

/** What a probe's CLI can tell. */
interface Oracle {
  models: ModelEntry[];
  types: DefinedType[];
  usersEnv: Environment;
  /**
   * What the API would get for this model (empty for the CLI's default) and level (none for the model's own).
   * `otherwise` runs in place of a model that the setting `availableModels` bars.
   */
  resolve(model: string, level?: Level, otherwise?: string): Promise<Effective>;
}

/** What each agent type would run on under a parent with this model and level, for one request of its own. */
export async function previewSubagents(
  { models, types, usersEnv, resolve }: Oracle,
  settings: Settings,
  parentChoice: Choice,
  request: SubagentCase["request"] = {},
  whyBarred?: SubagentCase["whyBarred"],
): Promise<PreviewRow[]> {
  const parent = await resolve(parentChoice.model, parentChoice.level);
  const rows: PreviewRow[] = [];
  for (const definition of types) {
    const type = definition.name;
    const { source, model = parent.modelId, level, candidates, orchestratorMayChoose } = chooseSubagent(
      { settings, models, type, definition, request, parent, usersEnv, hooked: true, whyBarred },
    );
    const own = level === "omit"
      ? { ...await resolve(model, undefined, parent.modelId), thinkingLevel: level }
      : await resolve(model, level, parent.modelId);
    // The parent's level reaches only subagents on the parent's model.
    const { modelId, thinkingLevel } = !level && own.modelId === parent.modelId ? parent : own;
    rows.push({ type, modelId, thinkingLevel, source, orchestratorMayChoose, candidates });
  }
  return rows;
}
