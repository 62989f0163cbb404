import type { Host } from "../../host.ts";
import type { Level, PreviewRow } from "../../protocol/models.ts";
import { withAgentFiles } from "./agent_files.ts";
import { chooseSubagent, type SubagentCase } from "./subagent_choice.ts";

/** What each agent type would run on under a parent with this model and level, for one request of its own. */
export async function previewSubagents(
  host: Host,
  parentChoice: { model: string; level?: Level },
  request: SubagentCase["request"] = {},
): Promise<PreviewRow[]> {
  await host.catalog.ready();
  const { models } = host.catalog.current;
  return await host.catalog.withProbe(async (probe) => {
    const parent = await probe.resolve(parentChoice.model, parentChoice.level);
    const rows: PreviewRow[] = [];
    for (const definition of withAgentFiles(host, probe.report.agentTypes)) {
      const type = definition.name;
      const { source, model = parent.modelId, level, candidates, orchestratorMayChoose } = chooseSubagent({
        settings: host.settings.values,
        models,
        type,
        definition,
        request,
        parent,
        usersEnv: probe.usersEnv,
        hooked: true,
      });
      const own = level === "omit"
        ? { ...await probe.resolve(model, undefined, parent.modelId), thinkingLevel: level }
        : await probe.resolve(model, level, parent.modelId);
      // The parent's level reaches only subagents on the parent's model.
      const { modelId, thinkingLevel } = !level && own.modelId === parent.modelId ? parent : own;
      rows.push({ type, modelId, thinkingLevel, source, orchestratorMayChoose, candidates });
    }
    return rows;
  });
}
