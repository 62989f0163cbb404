import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TrustRequest } from "../../protocol/approvals.ts";
import { homeFolder } from "../../store/home_folder.ts";
import type { Place } from "../process/program.ts";
import { readAgentFolder } from "./agent_files.ts";
import { claudeConfigFolder, readConfig, selfAndAncestors } from "./config_files.ts";

type Entries = TrustRequest["entries"];

interface Runnable {
  command?: string;
  args?: string[];
  url?: string;
  prompt?: string;
}

interface ProjectSettings {
  hooks: Record<string, { hooks?: Runnable[] }[]>;
  mcpServers: Record<string, Runnable>;
  enabledPlugins: Record<string, unknown>;
  env: Record<string, unknown>;
}

/** Settings whose value is a command that the CLI runs. */
const HELPER_KEY = /(Helper|AuthRefresh|CredentialExport)$/;
/** Variables through which a folder could have a program load its code, or send the user's key elsewhere. */
const RISKY_VARIABLE =
  /^(PATH|SHELL|ENV|BASH_ENV|ZDOTDIR|NODE_\w+|BUN_\w+|LD_\w+|DYLD_\w+|GIT_\w+|CLAUDE_\w*(SHELL|ENV_FILE)\w*|\w+_BASE_URL|\w+_PROXY)$/i;

const listOf = <Entry>(value: Entry[] | undefined): Entry[] => Array.isArray(value) ? value.filter(Boolean) : [];
const commandOf = (runnable: Runnable | null): string =>
  [runnable?.command ?? runnable?.url ?? runnable?.prompt, ...listOf(runnable?.args)].join(" ");

function entriesOf(path: string): Entries {
  const file = readConfig<ProjectSettings>(path);
  const helpers = [
    ...Object.entries(file).filter(([key]) => HELPER_KEY.test(key)),
    ...Object.entries(file.env ?? {}).filter(([name]) => RISKY_VARIABLE.test(name)),
    ...Object.entries(file.enabledPlugins ?? {}).filter(([, on]) => on).map(([plugin]) =>
      ["enabledPlugins", plugin] as const
    ),
  ];
  return [
    ...Object.entries(file.hooks ?? {}).flatMap(([name, matchers]) =>
      listOf(matchers).flatMap(({ hooks }) => listOf(hooks)).map((hook) => ({
        kind: "hook" as const,
        name,
        command: commandOf(hook),
      }))
    ),
    ...Object.entries(file.mcpServers ?? {}).map(([name, server]) => ({
      kind: "mcpServer" as const,
      name,
      command: commandOf(server),
    })),
    ...helpers.map(([name, value]) => ({ kind: "helper" as const, name, command: String(value) })),
  ];
}

/** What the folder would have Claude Code run. The CLI also reads the folders above it. */
function projectCode({ cwd: project, env }: Place): Entries {
  return selfAndAncestors(project).flatMap((folder) => {
    const config = join(folder, ".claude");
    const servers = entriesOf(join(folder, ".mcp.json"));
    const isProjectConfig = config !== claudeConfigFolder(env) &&
      (folder === project || existsSync(join(folder, ".git")));
    if (!isProjectConfig) return servers;
    const agents = readAgentFolder(join(config, "agents")).filter(({ runsCode }) => runsCode);
    return [
      ...["settings.json", "settings.local.json"].flatMap((name) => entriesOf(join(config, name))),
      ...servers,
      ...agents.map(({ name }) => ({ kind: "hook" as const, name, command: join(config, "agents") })),
    ];
  });
}

function isTrustedByClaude({ cwd: project, env }: Place): boolean {
  const path = join(env.CLAUDE_CONFIG_DIR || homeFolder(env), ".claude.json");
  const { projects } = readConfig<{ projects: Record<string, { hasTrustDialogAccepted?: boolean }> }>(path);
  return selfAndAncestors(project).some((folder) => projects?.[folder.replaceAll("\\", "/")]?.hasTrustDialogAccepted);
}

export function folderCode(place: Place): Entries {
  return isTrustedByClaude(place) ? [] : projectCode(place);
}
