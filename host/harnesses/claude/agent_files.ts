import { readdirSync, realpathSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { parseDocument } from "yaml";
import type { AgentType } from "../../protocol/models.ts";
import type { Place } from "../process/program.ts";
import { claudeConfigFolder, readConfig, readConfigText, selfAndAncestors } from "./config_files.ts";
import { type AgentDefinition, HOOK_LEVELS, HOOK_MODELS } from "./subagent_choice.ts";

export interface AgentFile {
  name: string;
  description: string;
  model?: string;
  effort?: string;
  /** Whether the definition brings hooks or MCP servers of its own. */
  runsCode: boolean;
}

interface InstalledPlugins {
  plugins: Record<string, { installPath?: string }[]>;
}

function readAgentFile(path: string, defaultName?: string): AgentFile | undefined {
  const frontMatter = /^\s*---[ \t]*\r?\n([^]*?)\r?\n---/.exec(readConfigText(path))?.[1];
  if (!frontMatter) return undefined;
  // Field by field, since the CLI also takes descriptions with bare colons, which are not valid YAML.
  const fields = new Map(
    frontMatter.split(/\r?\n(?=\S)/).map((entry) => {
      const [, key = "", value = ""] = /^([\w-]+)\s*:([^]*)/.exec(entry) ?? [];
      return [key, value];
    }),
  );
  const text = (key: string): string | undefined => {
    const value = fields.get(key);
    const { contents } = parseDocument(value ?? "");
    return (contents && "value" in contents ? String(contents.value ?? "") : value)?.trim() || undefined;
  };
  const name = text("name") ?? defaultName;
  const runsCode = fields.has("hooks") || fields.has("mcpServers");
  if (!name) return undefined;
  return { name, description: text("description") ?? "", model: text("model"), effort: text("effort"), runsCode };
}

/** The Markdown files under a folder. Like the CLI it follows links, with which people share agents. */
function markdownFiles(folder: string, visited = new Set<string>()): string[] {
  try {
    const real = realpathSync(folder);
    if (visited.has(real)) return [];
    visited.add(real);
    return readdirSync(folder).map((name) => join(folder, name))
      .flatMap((path) => path.endsWith(".md") ? path : markdownFiles(path, visited));
  } catch {
    return [];
  }
}

export function readAgentFolder(folder: string): AgentFile[] {
  return markdownFiles(folder).flatMap((path) => readAgentFile(path) ?? []);
}

/** The project's agent files, nearest folder first, then the user's. */
function readAgentFiles({ cwd: project, env }: Place): AgentFile[] {
  const folders = [...selfAndAncestors(project).map((folder) => join(folder, ".claude")), claudeConfigFolder(env)];
  return [...new Set(folders)].flatMap((folder) => readAgentFolder(join(folder, "agents")));
}

/** An installed plugin's agents, under the names that the CLI gives them: `plugin:subfolder:name`. */
function readPluginAgents({ env }: Place, plugin: string): AgentFile[] {
  const { plugins = {} } = readConfig<InstalledPlugins>(
    join(claudeConfigFolder(env), "plugins/installed_plugins.json"),
  );
  const installs = Object.entries(plugins).flatMap(([id, each]) => id.startsWith(`${plugin}@`) ? each : []);
  return installs.flatMap(({ installPath = "" }) => {
    const folder = join(installPath, "agents");
    return markdownFiles(folder).flatMap((path) => {
      const file = readAgentFile(path, basename(path, ".md"));
      const subfolders = relative(folder, path).split(sep).slice(0, -1);
      return file ? { ...file, name: [plugin, ...subfolders, file.name].join(":") } : [];
    });
  });
}

/** The CLI also takes `med`, and whatever starts as a number, for which it sends no level at all. */
function levelOf(effort = ""): AgentDefinition["level"] {
  const word = effort.toLowerCase().replace(/^med$/, "medium");
  return Number.isNaN(parseInt(word, 10)) ? HOOK_LEVELS.find((level) => level === word) : "omit";
}

/** The reported types with the files as they are now over them: a running CLI takes up new and edited files. */
export function withAgentFiles(place: Place, reported: AgentType[]): (AgentType & AgentDefinition)[] {
  const plugins = new Set(reported.flatMap(({ name }) => /^(.+?):/.exec(name)?.[1] ?? []));
  const pluginFiles = [...plugins].flatMap((plugin) => readPluginAgents(place, plugin));
  const types = new Map<string, AgentType & AgentDefinition>(
    reported.map((type) => [type.name, { ...type, custom: type.name.includes(":") }]),
  );
  // The CLI skips a file of the user's own that has no description.
  const files = [...readAgentFiles(place).filter(({ description }) => description), ...pluginFiles];
  for (const { name, description, model, effort } of files.toReversed()) {
    types.set(name, {
      name,
      description,
      model: [...HOOK_MODELS, "inherit"].find((word) => word === model?.toLowerCase()) ?? model,
      level: levelOf(effort),
      custom: true,
    });
  }
  return [...types.values()];
}
