import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import type { Place } from "../process/program.ts";
import { claudeConfigFolder, readConfigText, selfAndAncestors } from "./config_files.ts";

export interface AgentFile {
  path: string;
  name: string;
  description: string;
  model?: string;
  effort?: string;
  /** Whether the definition brings hooks or MCP servers of its own. */
  runsCode: boolean;
}

export function readAgentFile(path: string, defaultName?: string): AgentFile | undefined {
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
  return { path, name, description: text("description") ?? "", model: text("model"), effort: text("effort"), runsCode };
}

/** The Markdown files under a folder. Like the CLI it follows links, with which people share agents. */
export function markdownFiles(folder: string, visited = new Set<string>()): string[] {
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

/** Strongest first: of two files with one name, the CLI keeps the one whose path sorts last. */
export function readAgentFolder(folder: string): AgentFile[] {
  return markdownFiles(folder).sort().reverse().flatMap((path) => readAgentFile(path) ?? []);
}

/** Where agent files are looked for: in the project, nearest folder first, and then among the user's. */
export function agentFolders({ cwd, env }: Place): { project: string[]; user: string } {
  const user = join(claudeConfigFolder(env), "agents");
  const project = selfAndAncestors(cwd).map((folder) => join(folder, ".claude/agents"));
  return { project: project.filter((folder) => folder !== user), user };
}
