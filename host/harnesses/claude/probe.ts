import type { CatalogReport, Level } from "../../protocol/models.ts";
import { problem } from "../../protocol/problem.ts";
import type { Environment } from "../../store/place.ts";
import type { ModelOverride, Probe } from "../harness.ts";
import type { Place, Program } from "../process/program.ts";
import { Supervisor } from "../process/supervisor.ts";
import { AgentTypes } from "./agent_types.ts";
import {
  type AppliedSettings,
  catalogReport,
  type Effective,
  selectionOf,
  startClaude,
  usersEnv,
} from "./claude_cli.ts";
import { modelSettingsOf, projectModelSettings } from "./model_settings.ts";
import { previewSubagents } from "./preview.ts";
import { rethrowInSession } from "./session_problems.ts";
import { canForce, FORCE_SINCE_VERSION } from "./subagent_env.ts";

const LEVEL_VARIABLE = "CLAUDE_CODE_EFFORT_LEVEL";

function overridesOf(env: Environment, sources: AppliedSettings["sources"]): ModelOverride[] {
  return [{ source: "environment", settings: { env } }, ...sources].flatMap(({ source, settings }) => {
    const { env, ...keys } = modelSettingsOf(settings);
    return Object.entries({ ...env, ...keys }).map(([name, value]) => (
      { name, value: typeof value === "string" ? value : JSON.stringify(value), source }
    ));
  });
}

async function connect(supervisor: Supervisor, place: Place): Promise<Probe> {
  // With hooks and servers off, project settings can still name a key helper or a PATH. So the CLI does not read an
  // untrusted folder's, and is handed only what they say of models.
  const isHanded = !place.isTrusted && !place.remote;
  const handed = isHanded ? projectModelSettings(place) : [];
  const layers = handed.map(({ settings }) => settings);
  const handedEnv: Environment = Object.assign({}, ...layers.map(({ env }) => env));
  const cli = await startClaude(supervisor, {
    env: {},
    persistSession: false,
    strictMcpConfig: true,
    settings: Object.assign({}, ...layers, { env: handedEnv, disableAllHooks: true }),
    settingSources: place.isTrusted && !place.remote ? ["user", "project", "local"] : ["user"],
  });
  const settings = await cli.settings();
  const catalog: CatalogReport = {
    ...catalogReport(cli.start),
    cliDefaultModelId: selectionOf(settings).modelId,
    cliDefaultPermissionMode: cli.start.current_permission_mode,
  };
  const types = new AgentTypes(cli, place, { seesProject: !isHanded });
  await types.refresh();
  catalog.agentTypes = types.all.map(({ name, description, model }) => ({ name, description, model }));

  const sources = [...settings.sources.filter(({ source }) => source !== "flagSettings"), ...handed];
  const ownEnv = usersEnv(place.env, { sources });

  // Unlike `setModel`, a flag setting does not try a full id against the API. The level goes by its variable, because
  // clearing `effortLevel` would hide the level in the user's settings too.
  const select = (model: string, level?: Level): Promise<void> =>
    cli.query.applyFlagSettings({
      model: model || settings.applied.model,
      env: { ...handedEnv, [LEVEL_VARIABLE]: ownEnv[LEVEL_VARIABLE] || level || "" },
    });
  const resolve = async (model: string, level?: Level, otherwise = ""): Promise<Effective> => {
    // The CLI ignores a barred model, and would answer for the one asked about before.
    if (settings.effective.availableModels) await select(otherwise);
    await select(model, level);
    return selectionOf(await cli.settings());
  };
  return {
    catalog,
    overrides: overridesOf(place.env, sources),
    problems: canForce(catalog.cliVersion)
      ? []
      : [problem("cliTooOldToForce", catalog.cliVersion!, FORCE_SINCE_VERSION)],
    async contextWindow(model) {
      await select(model);
      return (await cli.query.getContextUsage({ detail: "summary" })).rawMaxTokens;
    },
    async previewSubagents(...question) {
      await types.refresh();
      return await previewSubagents(
        { models: catalog.models, types: types.all, usersEnv: ownEnv, resolve },
        ...question,
      );
    },
    close: () => supervisor.close(),
  };
}

export function startProbe(program: Program, place: Place, signal?: AbortSignal): Promise<Probe> {
  const supervisor = new Supervisor(program, place, signal);
  return supervisor.startUp(() => connect(supervisor, place)).catch(rethrowInSession);
}

export async function readCatalog(program: Program, place: Place, signal?: AbortSignal): Promise<CatalogReport> {
  await using supervisor = new Supervisor(program, place, signal);
  return (await supervisor.startUp(() => connect(supervisor, place))).catalog;
}
