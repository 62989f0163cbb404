import { statSync } from "node:fs";
import { relative } from "node:path";
import type { AgentType } from "../../protocol/models.ts";
import { problem } from "../../protocol/problem.ts";
import type { Place } from "../process/program.ts";
import { type AgentFile, agentFolders, markdownFiles, readAgentFile, readAgentFolder } from "./agent_files.ts";
import type { ClaudeCli } from "./claude_cli.ts";
import { type AgentDefinition, HOOK_LEVELS, HOOK_MODELS } from "./subagent_choice.ts";

export type DefinedType = AgentType & AgentDefinition;

/** The CLI also takes `med`, and whatever starts as a number, for which it sends no level at all. */
function levelOf(effort = ""): AgentDefinition["level"] {
  const word = effort.toLowerCase().replace(/^med$/, "medium");
  return Number.isNaN(parseInt(word, 10)) ? HOOK_LEVELS.find((level) => level === word) : "omit";
}

/** A file that hides one of another folder is meant to. Two in one folder are a mistake. */
function clashOf({ name, path }: AgentFile, folders: AgentFile[][], cwd: string): AgentDefinition["clash"] {
  const namesakes = folders.find((files) => files.some((each) => each.path === path))?.filter((each) =>
    each.name === name
  );
  const ignored = namesakes?.filter((each) => each.path !== path) ?? [];
  const shown = (path: string): string => relative(cwd, path).startsWith("..") ? path : relative(cwd, path);
  if (ignored.length === 0) return undefined;
  return problem("agentFileClash", name, shown(path), ignored.map((each) => shown(each.path)).join(", "));
}

/** The agent types that one CLI has, each with what its definition says. The CLI names the types and their files. */
export class AgentTypes {
  all: DefinedType[];
  readonly #cli: ClaudeCli;
  readonly #place: Place;
  readonly #seesProject: boolean;
  #stamp?: string;

  /** A CLI that is kept from the project's settings does not see its agents either. Those are read in its place. */
  constructor(cli: ClaudeCli, place: Place, { seesProject = true } = {}) {
    this.#cli = cli;
    this.#place = place;
    this.#seesProject = seesProject;
    this.all = cli.start.agents.map(({ name, description, model }) => ({ name, description, model, custom: false }));
  }

  /** Takes up files that have changed. By itself the CLI does so only seconds later, and never in a new folder. */
  async refresh(): Promise<void> {
    if (this.#place.remote) return;
    const { query, start } = this.#cli;
    const { project, user } = agentFolders(this.#place);
    const stamp = [...project, user].flatMap((folder) => markdownFiles(folder))
      .map((path) => `${path} ${statSync(path, { throwIfNoEntry: false })?.ctimeMs}`).join("\n");
    if (stamp === this.#stamp) return;
    const { agents: reported } = this.#stamp === undefined ? start : await query.reloadPlugins();
    const { agents: custom }: { agents: { agentType: string; path?: string }[] } = await query.getContextUsage(
      { detail: "summary" },
    );
    this.#stamp = stamp;

    // The CLI skips a file that has no description.
    const folders = [...project, user].map((folder) => readAgentFolder(folder).filter((file) => file.description));
    const define = ({ name, description, model }: AgentType, file?: AgentFile): DefinedType => ({
      name,
      description,
      model: [...HOOK_MODELS, "inherit"].find((word) => word === model?.toLowerCase()) ?? model,
      level: levelOf(file?.effort),
      custom: file !== undefined,
      clash: file && clashOf(file, folders, this.#place.cwd),
    });
    const types = new Map(reported.map((type) => {
      const entry = custom.find(({ agentType }) => agentType === type.name);
      // An older CLI does not name the file.
      const file = entry?.path
        ? readAgentFile(entry.path, type.name)
        : entry && folders.flat().find(({ name }) => name === type.name);
      return [type.name, { ...define(type, file), custom: entry !== undefined }];
    }));
    const unseen = this.#seesProject ? [] : folders.slice(0, -1).flat();
    for (const file of unseen.toReversed()) types.set(file.name, define(file, file));
    this.all = [...types.values()];
  }
}
