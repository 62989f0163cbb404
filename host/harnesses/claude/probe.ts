import type { Host } from "../../host.ts";
import type { Level } from "../../protocol/models.ts";
import type { CatalogReport } from "../../sessions/catalog_service.ts";
import type { Environment } from "../../store/place.ts";
import { withAgentFiles } from "./agent_files.ts";
import { type AppliedSettings, catalogReport, ClaudeCli, type Selection, selectionOf, usersEnv } from "./claude_cli.ts";
import { projectModelSettings } from "./model_settings.ts";
import { openTrustQuestion } from "./trust.ts";

const LEVEL_VARIABLE = "CLAUDE_CODE_EFFORT_LEVEL";

/** A CLI that only answers questions: it gets no prompt, calls no model and runs none of the folder's code. */
export interface Probe {
  report: CatalogReport;
  /** The user's and the project's Claude Code settings, weakest first. */
  sources: AppliedSettings["sources"];
  usersEnv: Environment;
  /**
   * What the API would get for this model (empty for the CLI's default) and level (none for the model's own).
   * `otherwise` runs in place of a model that the setting `availableModels` bars.
   */
  resolve(model: string, level?: Level, otherwise?: string): Promise<Selection>;
  contextWindow(model: string): Promise<number>;
  close(): Promise<void>;
}

export async function startProbe(host: Host, signal: AbortSignal): Promise<Probe> {
  // With hooks and servers off, project settings can still name a key helper or a PATH. So the CLI does not read an
  // untrusted folder's, and is handed only what they say of models.
  const isUntrusted = openTrustQuestion(host) !== undefined;
  const handed = isUntrusted ? projectModelSettings(host) : [];
  const layers = handed.map(({ settings }) => settings);
  const handedEnv: Environment = Object.assign({}, ...layers.map(({ env }) => env));
  const cli = await ClaudeCli.spawn(host.settings.values.claudePath, {
    cwd: host.project,
    env: host.env,
    persistSession: false,
    strictMcpConfig: true,
    settings: Object.assign({}, ...layers, { env: handedEnv, disableAllHooks: true }),
    settingSources: isUntrusted ? ["user"] : ["user", "project", "local"],
  });
  const start = await cli.started(signal);
  const report = catalogReport(start);
  const settings = await cli.settings();
  if (isUntrusted) {
    const types = withAgentFiles(host, report.agentTypes);
    report.agentTypes = types.map(({ name, description, model }) => ({ name, description, model }));
  }

  const sources = [...settings.sources.filter(({ source }) => source !== "flagSettings"), ...handed];
  const ownEnv = usersEnv(host.env, { sources });

  // Unlike `setModel`, a flag setting does not try a full id against the API. The level goes by its variable, because
  // clearing `effortLevel` would hide the level in the user's settings too.
  const select = (model: string, level?: Level): Promise<void> =>
    cli.query.applyFlagSettings({
      model: model || settings.applied.model,
      env: { ...handedEnv, [LEVEL_VARIABLE]: ownEnv[LEVEL_VARIABLE] || level || "" },
    });
  const resolve = async (model: string, level?: Level, otherwise = ""): Promise<Selection> => {
    // The CLI ignores a barred model, and would answer for the one asked about before.
    if (settings.effective.availableModels) await select(otherwise);
    await select(model, level);
    return selectionOf(await cli.settings());
  };
  const unchosen = {
    cliDefaultModelId: selectionOf(settings).modelId,
    cliDefaultPermissionMode: start.current_permission_mode,
  };
  return {
    report: { ...report, ...unchosen },
    sources,
    usersEnv: ownEnv,
    resolve,
    async contextWindow(model) {
      await select(model);
      return (await cli.query.getContextUsage({ detail: "summary" })).rawMaxTokens;
    },
    close: () => cli.close(),
  };
}
