import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import type { HostPlace } from "../../host.ts";
import type { AgentDefinition } from "../../models/subagent_choice.ts";
import { type AgentType, isLevel } from "../../protocol/models.ts";
import { claudeConfigFolder, readConfigText, selfAndAncestors } from "./config_files.ts";

export interface AgentFile {
  name: string;
  description: string;
  model?: string;
  effort?: string;
  /** Whether the definition brings hooks or MCP servers of its own. */
  runsCode: boolean;
}

function readAgentFile(path: string): AgentFile | undefined {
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
  const name = text("name");
  const runsCode = fields.has("hooks") || fields.has("mcpServers");
  if (!name) return undefined;
  return { name, description: text("description") ?? "", model: text("model"), effort: text("effort"), runsCode };
}

export function readAgentFolder(folder: string): AgentFile[] {
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".md"));
  return names.flatMap((name) => readAgentFile(join(folder, name)) ?? []);
}

/** The project's agent files, nearest folder first, then the user's. */
export function readAgentFiles({ project, env }: HostPlace): AgentFile[] {
  const folders = [...selfAndAncestors(project).map((folder) => join(folder, ".claude")), claudeConfigFolder(env)];
  return [...new Set(folders)].flatMap((folder) => readAgentFolder(join(folder, "agents")));
}

/** Adds to the reported types what only their files tell: a level, and that they are the user's own. */
export function readDefinitions(place: HostPlace, types: AgentType[]): Map<string, AgentDefinition> {
  const files = readAgentFiles(place);
  return new Map(types.map(({ name, model }) => {
    const file = files.find((each) => each.name === name);
    const level = file?.effort?.toLowerCase();
    const fromPlugin = name.includes(":");
    return [name, { model, level: isLevel(level) ? level : undefined, custom: file !== undefined || fromPlugin }];
  }));
}
