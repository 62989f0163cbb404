import type { CatalogReport, SlashCommand } from "../../protocol/models.ts";
import type { Place, Program } from "../process/program.ts";
import { type AppServer, withAppServer } from "./app_server.ts";
import { COMMANDS } from "./commands.ts";
import { readContextWindows } from "./context_windows.ts";
import { type FolderLayer, heldBackLayers } from "./folder_config.ts";
import type { Config, Model, SkillMetadata } from "./generated.ts";
import { Models } from "./models.ts";
import { configuredMode } from "./sandbox.ts";

/** What Codex says of itself in a folder. */
export interface Setup {
  report: CatalogReport;
  models: Models;
  config: Config;
  /** The folder's own config, where the user has agreed to it here but not in Codex. */
  agreedLayers: FolderLayer[];
}

async function listModels(server: AppServer): Promise<Model[]> {
  const models: Model[] = [];
  let cursor: string | null = null;
  do {
    const page: { data: Model[]; nextCursor: string | null } = await server.call("model/list", {
      cursor,
      includeHidden: true,
    });
    models.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor);
  return models;
}

export async function listSkills(server: AppServer, { forceReload = false } = {}): Promise<SkillMetadata[]> {
  const { data } = await server.call("skills/list", { forceReload });
  return data.flatMap(({ skills }) => skills).filter(({ enabled }) => enabled);
}

export function commandsWith(skills: SkillMetadata[]): SlashCommand[] {
  const all = [...COMMANDS, ...skills.map(({ name, description }) => ({ name, description, argumentHint: "" }))];
  return all.filter((command, index) => all.findIndex(({ name }) => name === command.name) === index);
}

export async function readSetup(server: AppServer, program: Program, place: Place, role = "session"): Promise<Setup> {
  const needsWindows = role === "session" && !place.remote;
  const [list, { account, requiresOpenaiAuth }, read, skills, windows] = await Promise.all([
    listModels(server),
    server.call("account/read", {}),
    server.call("config/read", { cwd: place.remote ? "." : place.cwd, includeLayers: true }),
    listSkills(server),
    needsWindows ? readContextWindows(program, place, server.supervisor.over) : undefined,
  ]);
  const agreedLayers = place.isTrusted && !place.remote ? heldBackLayers(read) : [];
  const config: Config = Object.assign({}, read.config, ...agreedLayers.map((layer) => layer.config).reverse());
  const models = new Models(list, config, windows && !config.model_context_window ? windows : new Map());
  const report = {
    models: models.entries({ withCodexDefault: !!place.remote }),
    agentTypes: [],
    hookModels: [],
    commands: commandsWith(skills),
    cliDefaultModelId: models.idOf(""),
    // A folder's own file does not get to raise the mode.
    cliDefaultPermissionMode: configuredMode(read.config),
    signedIn: !requiresOpenaiAuth || !!account,
    cliVersion: server.version,
  };
  return { report, models, config, agreedLayers };
}

export function readCatalog(program: Program, place: Place, signal?: AbortSignal): Promise<CatalogReport> {
  return withAppServer(program, place, async (server) => (await readSetup(server, program, place)).report, signal);
}
