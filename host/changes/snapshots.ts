import type { Buffer } from "node:buffer";
import { closeSync, existsSync, lstatSync, openSync, readFileSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import process from "node:process";
import * as z from "zod/mini";
import { dockError } from "../protocol/problem.ts";
import { joinFields, splitFields } from "../store/git.ts";
import { Pacer } from "../store/pacer.ts";
import { UNITY_VERSION_FILE } from "../store/unity_files.ts";
import {
  blobId,
  type Change,
  isBinary,
  isSame,
  LARGEST_COPY_BYTES,
  LINK_MODE,
  modeOf,
  uncopiedId,
  type Version,
} from "./file_version.ts";
import { excludePatterns, findIgnoreSources, type IgnoreSources } from "./ignore_rules.ts";
import { PRIVATE, type Repository } from "./repository.ts";

const MOST_FILES = 500_000;
/** One snapshot copies no more than this: text before binary files, and small ones first. */
const COPY_BUDGET_BYTES = 256 * 1024 * 1024;
/** Opening a smaller file to see whether it is binary costs as much as copying it. */
const SNIFFED_FROM_BYTES = 16 * 1024;
const PACKED_FROM_FILES = 200;
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const UMASK = Deno.build.os === "windows" ? 0 : process.umask();

/** What git's index cannot hold. */
const notesSchema = z.object({
  /** The id of each file of which no copy was kept. */
  uncopied: z.array(z.tuple([z.string(), z.string()])),
  /** Of the files whose permissions are not the usual ones. */
  modes: z.array(z.tuple([z.string(), z.int()])),
  unityRoots: z.array(z.string()),
});

/** A folder's files at one moment. */
export interface Snapshot {
  tree: string;
  uncopied: Map<string, string>;
  modes: Map<string, number>;
  unityRoots: string[];
  takenAt: number;
  /** Differs between two snapshots if the rules for what is ignored may. */
  rulesRevision: number;
}

type Notes = Pick<Snapshot, "uncopied" | "modes" | "unityRoots">;

function usualMode(isExecutable: boolean): number {
  return (isExecutable ? 0o777 : 0o666) & ~UMASK;
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Takes snapshots of one folder. Git's index knows which files are unchanged, so only the others are read. */
export class Snapshots {
  readonly #repository: Repository;
  readonly #folder: string;
  #sources?: IgnoreSources;
  #patterns?: string;
  #rulesRevision = 0;
  /** Those of the user's tracked but ignored files that are in our index, which then watches them. */
  readonly #adopted = new Set<string>();

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#folder = repository.place.folder;
  }

  take(): Promise<Snapshot> {
    return this.#repository.locked(async () => {
      const takenAt = Date.now();
      this.#sources ??= await findIgnoreSources(this.#repository.place, this.#repository.signal);
      // Under our own lock, this can only be left from a git that was killed.
      rmSync(`${this.#index}.lock`, { force: true });
      const notes = this.#readNotes();
      const tree = await this.#update(notes).catch((error) => {
        // The index is only a cache, and may be what is damaged.
        if (this.#repository.signal.aborted || !existsSync(this.#index)) throw error;
        rmSync(this.#index);
        this.#adopted.clear();
        return this.#update(notes);
      });
      const { uncopied, modes, unityRoots } = notes;
      writeFileSync(
        this.#notesPath,
        JSON.stringify({ uncopied: [...uncopied], modes: [...modes], unityRoots }),
        PRIVATE,
      );
      return { tree, ...notes, takenAt, rulesRevision: this.#rulesRevision };
    });
  }

  /** What changed from one snapshot to the one just taken. */
  async between(from: Snapshot, to: Snapshot): Promise<Change[]> {
    const changes = new Map<string, Change>();
    const fields = from.tree === to.tree
      ? []
      : splitFields(await this.#repository.git(["diff-tree", "-r", "-z", "--no-renames", from.tree, to.tree]));
    for (let at = 0; at < fields.length; at += 2) {
      const [oldMode, newMode, oldId, newId] = fields[at]!.slice(1).split(" ") as [string, string, string, string];
      const path = fields[at + 1]!;
      changes.set(path, {
        path,
        before: versionIn(from, path, oldMode, oldId),
        after: versionIn(to, path, newMode, newId),
      });
    }
    for (const [side, snapshot] of [["before", from], ["after", to]] as const) {
      for (const [path, id] of snapshot.uncopied) {
        if (from.uncopied.get(path) === to.uncopied.get(path)) continue;
        changes.set(path, { path, ...changes.get(path), [side]: versionIn(snapshot, path, "100644", id) });
      }
    }
    const all = [...changes.values()].filter(({ before, after }) => !isSame(before, after));
    return from.rulesRevision === to.rulesRevision ? all : this.#withoutRuleEffects(all, from);
  }

  /** The versions of those of the paths that the snapshot has a copy of. */
  async versionsIn(snapshot: Snapshot, paths: string[]): Promise<Map<string, Version>> {
    const named = paths.filter((path) => !path.includes("\n"));
    if (named.length === 0) return new Map();
    const input = named.map((path) => `${snapshot.tree}:${path}`).join("\n");
    const lines = (await this.#repository.git(["cat-file", "--batch-check"], { input })).toString().split("\n");
    return new Map(named.flatMap((path, index) => {
      const id = /^([0-9a-f]{40}) blob /.exec(lines[index]!)?.[1];
      return id ? [[path, versionIn(snapshot, path, "100644", id)!]] : [];
    }));
  }

  /** A file that has only become ignored was not deleted, and one that is no longer ignored was not added. */
  #withoutRuleEffects(changes: Change[], from: Snapshot): Change[] {
    const real = changes.filter(({ path, after }) => after || (statOf(this.#at(path))?.isDirectory() ?? true));
    const moved = new Set(real.map(({ before, after }) => after ? undefined : before?.id));
    return real.filter(({ path, before, after }) => {
      const stats = before || moved.has(after?.id) ? undefined : statOf(this.#at(path));
      return !stats || (stats.birthtimeMs || stats.ctimeMs) >= from.takenAt;
    });
  }

  get #index(): string {
    // Its paths start at the top of the user's repository, which a later `git init` may move.
    return join(this.#repository.path, `index-${this.#sources!.prefix.split("/").length - 1}`);
  }

  get #notesPath(): string {
    return join(this.#repository.path, "notes.json");
  }

  #at(path: string): string {
    return `${this.#folder}/${path}`;
  }

  #git(args: string[], fields?: string[]): Promise<Buffer> {
    const env = { GIT_WORK_TREE: this.#sources!.top, GIT_INDEX_FILE: this.#index };
    return this.#repository.git(args, { cwd: this.#folder, env, input: fields && joinFields(fields) });
  }

  #readNotes(): Notes {
    try {
      const { uncopied, modes, unityRoots } = notesSchema.parse(JSON.parse(readFileSync(this.#notesPath, "utf8")));
      return { uncopied: new Map(uncopied), modes: new Map(modes), unityRoots };
    } catch {
      const isUnity = existsSync(this.#at(UNITY_VERSION_FILE));
      return { uncopied: new Map(), modes: new Map(), unityRoots: isUnity ? [""] : [] };
    }
  }

  /** Brings the index and the notes up to date, and gives the tree. */
  async #update(notes: Notes): Promise<string> {
    const patternsBefore = this.#patterns;
    const [{ unknown, placeholders }, stale] = await Promise.all([this.#listUnknown(notes), this.#listStale()]);
    const { prefix, tracked } = this.#sources!;
    const unadopted = [...tracked].filter((path) => !this.#adopted.has(path));
    const { copy, drop } = await this.#sort([...unknown, ...unadopted], stale.changed, notes);
    drop.push(...placeholders);
    await this.#drop([...stale.deleted, ...drop]);
    for (const path of stale.deleted) notes.modes.delete(path);
    await this.#copy(copy, notes);

    const touched = [...copy.keys(), ...stale.deleted];
    if (this.#patterns !== patternsBefore || touched.some((path) => posix.basename(path) === ".gitignore")) {
      this.#rulesRevision++;
      const ignored = await this.#list("--cached", "--ignored");
      await this.#drop(ignored.filter((path) => !tracked.has(path)));
    }
    // Checking that each of its blobs exists would take longer than all the rest.
    const tree = (await this.#git(["write-tree", "--missing-ok"])).toString().trim();
    if (!prefix || tree === EMPTY_TREE) return tree;
    return (await this.#repository.git(["rev-parse", `${tree}:${prefix}`])).toString().trim();
  }

  async #list(...which: string[]): Promise<string[]> {
    const excludes = `--exclude-from=${join(this.#repository.path, "info", "exclude")}`;
    return splitFields(await this.#git(["ls-files", "-z", ...which, "--exclude-per-directory=.gitignore", excludes]));
  }

  async #listStale(): Promise<{ changed: string[]; deleted: string[] }> {
    const fields = splitFields(await this.#git(["diff-files", "-z", "--name-status", "--relative"]));
    const stale = { changed: [] as string[], deleted: [] as string[] };
    for (let at = 0; at < fields.length; at += 2) {
      stale[fields[at] === "D" ? "deleted" : "changed"].push(fields[at + 1]!);
    }
    return stale;
  }

  /** The files that the index lacks. It looks again for as long as it comes upon repositories or Unity projects. */
  async #listUnknown(notes: Notes): Promise<{ unknown: string[]; placeholders: string[] }> {
    const placeholders: string[] = [];
    while (true) {
      this.#patterns = excludePatterns(this.#repository.place, this.#sources!, notes.unityRoots);
      writeFileSync(join(this.#repository.path, "info", "exclude"), this.#patterns, PRIVATE);
      const found = await this.#list("--others");
      const unityRoots = found.filter((path) => `/${path}`.endsWith(`/${UNITY_VERSION_FILE}`))
        .map((path) => path.slice(0, -UNITY_VERSION_FILE.length)).filter((root) => !notes.unityRoots.includes(root));
      // Git enters a submodule, or any repository within, once the index has some path in it.
      const inRepositories = found.filter((path) => path.endsWith("/") && !this.#isWorktree(path))
        .map((path) => `${path}.agent-dock-placeholder`).filter((path) => !placeholders.includes(path));
      if (unityRoots.length + inRepositories.length === 0) {
        if (found.length > MOST_FILES) throw dockError("tooManyFiles", MOST_FILES);
        return { unknown: found.filter((path) => !path.endsWith("/")), placeholders };
      }
      notes.unityRoots.push(...unityRoots);
      placeholders.push(...inRepositories);
      const entries = inRepositories.map((path) =>
        `100644 ${blobId(new Uint8Array())}\t${this.#sources!.prefix}${path}`
      );
      await this.#git(["update-index", "-z", "--index-info"], entries);
    }
  }

  /** Another checkout of a repository is no part of this one, wherever it lies. */
  #isWorktree(folder: string): boolean {
    const link = this.#at(`${folder}.git`);
    return Boolean(statOf(link)?.isFile()) && /[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(link, "utf8").trim());
  }

  /** Decides which files to copy and which to take out of the index, and notes the rest. */
  async #sort(
    unknown: string[],
    changed: string[],
    notes: Notes,
  ): Promise<{ copy: Map<string, Stats>; drop: string[] }> {
    const known = notes.uncopied;
    notes.uncopied = new Map();
    const copy = new Map<string, Stats>();
    const pacer = new Pacer();
    for (const path of [...unknown, ...changed]) {
      if (pacer.isDue) await pacer.pause();
      const stats = statOf(this.#at(path));
      if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
      const mode = modeOf(stats);
      const id = uncopiedId(stats);
      const isLeft = stats.size > LARGEST_COPY_BYTES || known.get(path) === id;
      if (mode === LINK_MODE || mode === usualMode(!isLeft && Boolean(mode & 0o100))) notes.modes.delete(path);
      else notes.modes.set(path, mode);
      if (isLeft) notes.uncopied.set(path, id);
      else copy.set(path, stats);
    }
    for (const path of await this.#pastBudget(copy)) {
      notes.uncopied.set(path, uncopiedId(copy.get(path)!));
      copy.delete(path);
    }
    return { copy, drop: changed.filter((path) => !copy.has(path)) };
  }

  async #pastBudget(files: Map<string, Stats>): Promise<string[]> {
    if (files.values().reduce((sum, { size }) => sum + size, 0) <= COPY_BUDGET_BYTES) return [];
    const ranked: { path: string; size: number; rank: number }[] = [];
    const pacer = new Pacer();
    for (const [path, { size }] of files) {
      if (pacer.isDue) await pacer.pause();
      const isLast = size >= SNIFFED_FROM_BYTES && startsBinary(this.#at(path));
      ranked.push({ path, size, rank: size + (isLast ? LARGEST_COPY_BYTES : 0) });
    }
    let total = 0;
    return ranked.sort((a, b) => a.rank - b.rank).filter(({ size }) => (total += size) > COPY_BUDGET_BYTES)
      .map(({ path }) => path);
  }

  async #drop(paths: string[]): Promise<void> {
    if (paths.length > 0) await this.#git(["update-index", "-z", "--force-remove", "--stdin"], paths);
    for (const path of paths) this.#adopted.delete(path);
  }

  async #copy(files: Map<string, Stats>, notes: Notes): Promise<void> {
    if (files.size === 0) return;
    // By itself, git would write a file for each.
    if (files.size >= PACKED_FROM_FILES) await this.#repository.write(this.#contentsOf(files));
    const add = (): Promise<Buffer> =>
      this.#git(["update-index", "-z", "--add", "--remove", "--replace", "--stdin"], [...files.keys()]);
    await add().catch(async () => {
      // Git gives up at a file that it may not read, such as one that another program has locked.
      const unreadable = [...files].filter(([path, stats]) => stats.isFile() && !isReadable(this.#at(path)));
      for (const [path, stats] of unreadable) {
        notes.uncopied.set(path, uncopiedId(stats));
        files.delete(path);
      }
      await this.#drop(unreadable.map(([path]) => path));
      await add();
    });
    for (const path of this.#sources!.tracked) if (files.has(path)) this.#adopted.add(path);
  }

  *#contentsOf(files: Map<string, Stats>): Generator<Uint8Array> {
    for (const [path, stats] of files) {
      try {
        if (stats.isFile()) yield Deno.readFileSync(this.#at(path));
      } catch { /* It has gone, or is locked: git finds out which. */ }
    }
  }
}

function versionIn(snapshot: Snapshot, path: string, gitMode: string, id: string): Version | undefined {
  if (gitMode === "000000") return undefined;
  if (gitMode === "120000") return { id, mode: LINK_MODE };
  return { id, mode: snapshot.modes.get(path) ?? usualMode(gitMode === "100755") };
}

function startsBinary(path: string): boolean {
  try {
    using file = Deno.openSync(path);
    const start = new Uint8Array(8000);
    return isBinary(start.subarray(0, file.readSync(start) ?? 0));
  } catch {
    return true;
  }
}

function isReadable(path: string): boolean {
  try {
    closeSync(openSync(path, "r"));
    return true;
  } catch {
    return false;
  }
}
