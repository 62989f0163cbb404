import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { parse } from "jsonc-parser";
import type { TrustRequest } from "../../../protocol/approvals.ts";
import { homeFolder } from "../../../store/home_folder.ts";
import type { Environment } from "../../../store/place.ts";
import type { Place } from "../../process/program.ts";
import { configEntry, foldersUp } from "../folder_files.ts";

interface Hook {
  command?: string;
  hooks?: Hook[];
}

/** As far as it matters here. The file is the user's, so any of it may have another shape. */
interface GeminiSettings {
  hooks?: Record<string, Hook[]>;
  mcpServers?: Record<string, { command?: string; args?: string[]; url?: string; httpUrl?: string }>;
  policyPaths?: unknown;
  adminPolicyPaths?: unknown;
  mcp?: { serverCommand?: string };
  tools?: { discoveryCommand?: string; callCommand?: string; sandbox?: unknown };
  security?: { auth?: { selectedType?: string }; folderTrust?: { enabled?: boolean } };
}

export function geminiHome(env: Environment): string {
  return join(env.GEMINI_CLI_HOME || homeFolder(env), ".gemini");
}

/** Gemini CLI reports a file that it cannot read by itself. */
function readText(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return "";
  }
}

export function readJson<Shape>(path: string): Partial<Shape> {
  return parse(readText(path)) ?? {};
}

export function userSettings(env: Environment): GeminiSettings {
  return readJson(join(geminiHome(env), "settings.json"));
}

/** Whether the user, the folder, an extension or an administrator has any place with rules for tools. */
export function mayHaveOwnPolicies({ cwd, env }: Place): boolean {
  const homes = [geminiHome(env), join(cwd, ".gemini")];
  const system = ["/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:\\ProgramData\\gemini-cli"];
  const folders = homes.flatMap((home) => [join(home, "policies"), join(home, "extensions")]);
  const settings = homes.map((home) => readJson<GeminiSettings>(join(home, "settings.json")));
  return [...folders, ...system].some((folder) => existsSync(folder) && readdirSync(folder).length > 0) ||
    settings.some(({ policyPaths, adminPolicyPaths }) => policyPaths || adminPolicyPaths);
}

/** What the user's own config says of trusting the folder; nothing where it is silent. */
export function userTrust({ cwd, env }: Place): boolean | undefined {
  if (env.GEMINI_RESTRICTED_MODE === "true" || env.GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true" || userSettings(env).security?.folderTrust?.enabled === false) {
    return true;
  }
  const rules = readJson(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(env), "trustedFolders.json"));
  const [, level] = Object.entries(rules).filter(([path, level]) => {
    const below = relative(level === "TRUST_PARENT" ? dirname(path) : path, cwd);
    return !/^\.\.([\\/]|$)/.test(below) && !isAbsolute(below);
  }).sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === undefined ? undefined : level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

function settingsCode({ hooks, mcpServers, mcp, tools }: GeminiSettings): TrustRequest["entries"] {
  const helpers = {
    "mcp.serverCommand": mcp?.serverCommand,
    "tools.discoveryCommand": tools?.discoveryCommand,
    "tools.callCommand": tools?.callCommand,
    "tools.sandbox": tools?.sandbox ? JSON.stringify(tools.sandbox) : undefined,
  };
  const words = (...parts: unknown[]): string => parts.flat().filter(Boolean).join(" ");
  return [
    ...Object.entries(hooks ?? {}).flatMap(([name, groups]) =>
      [groups].flat().flatMap((group) => group?.hooks ?? [group])
        .map((hook) => ({ kind: "hook" as const, name, command: words(hook?.command) }))
    ),
    ...Object.entries(mcpServers ?? {}).map(([name, server]) => ({
      kind: "mcpServer" as const,
      name,
      command: words(server?.command, server?.args, server?.httpUrl, server?.url),
    })),
    ...Object.entries(helpers).map(([name, command]) => ({ kind: "helper" as const, name, command: words(command) })),
  ].filter(({ command }) => command);
}

/** What Gemini CLI would run or obey once it trusts the folder. A `.env` can name programs and the API's address. */
export function folderCode(place: Place): TrustRequest["entries"] {
  const { cwd } = place;
  if (userTrust(place)) return [];
  const envFile = foldersUp(place).flatMap((folder) => [join(folder, ".gemini/.env"), join(folder, ".env")]).find(
    existsSync,
  );
  const own = join(cwd, ".gemini");
  if (own === geminiHome(place.env)) return [];
  return [
    ...settingsCode(readJson(join(own, "settings.json"))),
    ...[envFile ?? [], join(own, "agents"), join(own, "policies")].flat().flatMap((path) => configEntry(path, cwd)),
  ];
}
