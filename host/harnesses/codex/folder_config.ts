import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import type { TrustRequest } from "../../protocol/approvals.ts";
import type { Place, Program } from "../process/program.ts";
import { withAppServer } from "./app_server.ts";
import type { ConfigReadResponse } from "./generated.ts";
import { codexHome } from "./home.ts";

type Entries = TrustRequest["entries"];

/** One `.codex` folder of a project, with what its config.toml says. */
export interface FolderLayer {
  folder: string;
  config: Record<string, unknown>;
}

/** Settings that run nothing and send nothing elsewhere, or that the permission mode replaces. */
const HARMLESS =
  /^(model|review_model|model_(reasoning_\w+|verbosity|context_window|auto_compact_\w+)|personality|tui|project_doc_\w+|developer_instructions|sandbox_mode|approval_policy)$/;

/** The project's layers that Codex leaves out since the user's config does not trust them, the strongest first. */
export function heldBackLayers({ layers }: ConfigReadResponse): FolderLayer[] {
  return (layers ?? []).flatMap(({ name, config, disabledReason }) =>
    name.type === "project" && disabledReason ? [{ folder: name.dotCodexFolder, config: Object(config) }] : []
  );
}

/** Trusts those folders for one thread. Nothing is saved. */
export function trustFor(layers: FolderLayer[]): Record<string, Record<string, Record<string, string>>> {
  const projects = Object.fromEntries(layers.map(({ folder }) => [dirname(folder), { trust_level: "trusted" }]));
  return layers.length > 0 ? { projects } : {};
}

/** Every command line or address at any depth of a setting. */
function commandsIn(value: unknown): string[] {
  if (typeof value !== "object" || !value) return [];
  const { command, url = command, args } = value as Record<string, unknown>;
  if (typeof url !== "string") return Object.values(value).flatMap(commandsIn);
  return [[command ?? url, args ?? []].flat().join(" ")];
}

function tableEntries(kind: "hook" | "mcpServer", table: unknown): Entries {
  return Object.entries(Object(table)).flatMap(([name, value]) => {
    const commands = commandsIn(value);
    return (commands.length > 0 ? commands : [JSON.stringify(value)]).map((command) => ({ kind, name, command }));
  });
}

function entriesOf({ folder, config: { mcp_servers, hooks, ...settings } }: FolderLayer): Entries {
  const hooksFile = join(folder, "hooks.json");
  const fileHooks = existsSync(hooksFile) ? parse(new TextDecoder().decode(readFileSync(hooksFile)))?.hooks : {};
  // A rule lets a command run unasked, and an agent's file can hold any setting.
  const files = ["rules", "agents"].filter((name) => existsSync(join(folder, name))).flatMap((name) =>
    readdirSync(join(folder, name)).map((file) => ({ name, command: join(folder, name, file) }))
  );
  const others = Object.entries(settings).filter(([name]) => !HARMLESS.test(name))
    .map(([name, value]) => ({ name, command: JSON.stringify(value) }));
  return [
    ...[hooks, fileHooks].flatMap((table) => tableEntries("hook", table)),
    ...tableEntries("mcpServer", mcp_servers),
    ...[...others, ...files].map((entry) => ({ kind: "helper" as const, ...entry })),
  ];
}

function mayHaveConfig(folder: string, home: string): boolean {
  const own = join(folder, ".codex");
  return (own !== home && existsSync(own)) || (dirname(folder) !== folder && mayHaveConfig(dirname(folder), home));
}

/** Codex itself says which files it would load and whether it trusts them. Most folders have none, and start nothing. */
export async function folderCode(program: Program, place: Place): Promise<Entries> {
  if (place.remote || !mayHaveConfig(place.cwd, codexHome(place.env))) return [];
  const read = await withAppServer(
    program,
    place,
    (server) => server.call("config/read", { cwd: place.cwd, includeLayers: true }),
  );
  return heldBackLayers(read).flatMap(entriesOf);
}
