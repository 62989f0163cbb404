import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import ignore, { type Ignore, type Options } from "ignore";
import type { FolderEntry } from "../../protocol/editor.ts";
import { dockError } from "../../protocol/problem.ts";
import { Pacer } from "../../store/pacer.ts";
import { ancestors, portableRelative, resolveInProject } from "../../store/project_path.ts";
import { UNITY_GENERATED } from "../../store/unity_files.ts";

/** Ignore rules, and how to turn a project path into a path from the folder that they belong to. */
interface Rules {
  forFolders: Ignore;
  /** Without the rules that ignore only folders. Matching is most of a walk's time, and no walk enters those. */
  forFiles: Ignore;
  localPath(projectPath: string): string;
}

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** The project's files, without those that git ignores or Unity generates. It needs no git repository. */
export class ProjectTree {
  constructor(readonly project: string, readonly unityRoot?: string) {}

  /** One folder's entries, folders first. */
  async list(path: string): Promise<FolderEntry[]> {
    const { absolute, relative } = await resolveInProject(this.project, path);
    if (!(await stat(absolute)).isDirectory()) throw dockError("fileNotFolder", path);
    const { entries } = await this.#read(relative, await this.#rulesAbove(absolute));
    return entries.sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName(a.name, b.name));
  }

  /** The files' paths, shallowest first, up to `most` of them. */
  async files(most = Infinity): Promise<string[]> {
    const files: string[] = [];
    const pacer = new Pacer();
    const folders = [{ path: "", inherited: await this.#rulesAbove(this.project) }];
    for (const { path, inherited } of folders) {
      const { entries, rules } = await this.#read(path, inherited, pacer);
      for (const entry of entries) {
        if (entry.isFolder && !entry.isLink) folders.push({ path: entry.path, inherited: rules });
        if (!entry.isFolder && files.push(entry.path) === most) return files;
      }
    }
    return files;
  }

  async #read(
    path: string,
    inherited: Rules[],
    pacer = new Pacer(),
  ): Promise<{ entries: (FolderEntry & { isLink: boolean })[]; rules: Rules[] }> {
    const folder = join(this.project, path);
    const found = entriesOf(folder);
    if (path && found.some(({ name, isFile }) => isFile && name === ".git") && await isWorktree(folder)) {
      return { entries: [], rules: inherited };
    }
    const hasOwnRules = found.some(({ name, isFile }) => isFile && name === ".gitignore");
    const rules = hasOwnRules ? inherited.toSpliced(1, 0, await this.#rulesIn(folder, ".gitignore")) : inherited;
    // A rule set remembers every path that it was asked about, so each folder asks a copy.
    const asked = rules.map((each) => ({ ...each, forFiles: ignore().add(each.forFiles) }));
    const entries = [];
    for (const { name, isDirectory, isSymlink } of found) {
      if (pacer.isDue) await pacer.pause();
      const entryPath = path ? `${path}/${name}` : name;
      const isFolder = isSymlink ? await this.#linksToFolder(entryPath) : isDirectory;
      if (isFolder === undefined || isIgnored(asked, isFolder ? `${entryPath}/` : entryPath)) continue;
      entries.push({ name, path: entryPath, isFolder, isLink: isSymlink });
    }
    return { entries, rules };
  }

  /** Undefined for a link that is broken or leads out of the project. */
  #linksToFolder(path: string): Promise<boolean | undefined> {
    return resolveInProject(this.project, path)
      .then(async ({ absolute }) => (await stat(absolute)).isDirectory())
      .catch(() => undefined);
  }

  /** The rules that reach a folder from above, strongest first: the built-in ones, then the nearest file's. */
  async #rulesAbove(folder: string): Promise<Rules[]> {
    const builtIn = [".git", ".DS_Store", ...this.unityRoot ? [...UNITY_GENERATED, "*.meta"] : []];
    const rules = [this.#placed(builtIn, this.unityRoot ?? this.project, { ignorecase: true })];
    const repository = ancestors(this.project).find((each) => existsSync(join(each, ".git")));
    const top = repository ?? this.unityRoot ?? this.project;
    const chain = ancestors(folder);
    for (const each of chain.slice(1, chain.indexOf(top) + 1)) rules.push(await this.#rulesIn(each, ".gitignore"));
    if (repository) rules.push(await this.#rulesIn(repository, ".git/info/exclude"));
    // A project that was opened inside an ignored folder still shows its files.
    return rules.map((each) => isIgnored([each], "") ? this.#placed([".git"], this.project, {}) : each);
  }

  async #rulesIn(folder: string, file: string): Promise<Rules> {
    const text = await readFile(join(folder, file), "utf8").catch(() => "");
    // As for git, a lone CR ends no line: macOS has a file called "Icon\r".
    return this.#placed(text.split("\n"), folder, { ignorecase: Deno.build.os !== "linux" });
  }

  #placed(lines: string[], folder: string, options: Options): Rules {
    const patternsOf = (chosen: string[]): Ignore => ignore(options).add(chosen.join("\n"));
    const patterns = {
      forFolders: patternsOf(lines),
      forFiles: patternsOf(lines.filter((line) => line.startsWith("!") || !/\/\r?$/.test(line))),
    };
    if (folder.length < this.project.length) {
      const prefix = `${portableRelative(folder, this.project)}/`;
      return { ...patterns, localPath: (path) => prefix + path };
    }
    const depth = folder === this.project ? 0 : portableRelative(this.project, folder).length + 1;
    return { ...patterns, localPath: (path) => path.slice(depth) };
  }
}

/** A folder that has gone, or may not be read, counts as empty. Reading it asynchronously takes several times as long. */
function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}

/** A second checkout of the project inside it, whose files would all be there twice. A submodule's `.git` is a file too. */
async function isWorktree(folder: string): Promise<boolean> {
  return /[\\/]worktrees[\\/][^\\/]+\s*$/.test(await readFile(join(folder, ".git"), "utf8").catch(() => ""));
}

function isIgnored(rules: Rules[], path: string): boolean {
  for (const { forFolders, forFiles, localPath } of rules) {
    const local = localPath(path);
    if (!ignore.isPathValid(local)) continue;
    const { ignored, unignored } = (local.endsWith("/") ? forFolders : forFiles).test(local);
    if (ignored || unignored) return ignored;
  }
  return false;
}
