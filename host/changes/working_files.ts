import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, posix } from "node:path";
import { dockError } from "../protocol/problem.ts";
import { portableRelative } from "../store/project_path.ts";
import {
  blobId,
  type Change,
  isSame,
  isUncopied,
  kindOf,
  LARGEST_COPY_BYTES,
  modeOf,
  uncopiedId,
  type Version,
} from "./file_version.ts";
import type { Repository } from "./repository.ts";

export type Obstacle = "changedSince" | "fileReadOnly" | "fileHardLinked";

const TEMPORARY = /^\.agent-dock-[\da-f-]{36}\.tmp$/;

/** The folders above a path, outermost first. */
function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === "." ? [] : [...foldersAbove(parent), parent];
}

/** Reads and writes the user's files. No symbolic link is followed, so only the file that a path names is touched. */
export class WorkingFiles {
  readonly #repository: Repository;
  readonly #folder: string;

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#folder = repository.place.folder;
  }

  /** What each file holds now. That is stored, so that it can be merged and put back. */
  async current(files: Change[]): Promise<(Version | undefined)[]> {
    const fresh: Uint8Array[] = [];
    const versions = files.map(({ path, after }) => {
      const { version, content } = this.#read(path, after);
      if (content && version?.id !== after?.id) fresh.push(content);
      return version;
    });
    await this.#repository.write(fresh);
    return versions;
  }

  /** What stands in the way of each write that has something in its way. */
  obstacles(writes: Change[]): Map<string, Obstacle> {
    const deleted = new Set(writes.flatMap(({ path, after }) => after ? [] : path));
    return new Map(writes.flatMap(({ path }) => {
      const obstacle = this.#obstacle(path, deleted);
      return obstacle ? [[path, obstacle]] : [];
    }));
  }

  /**
   * Turns each `before` into its `after`. All is prepared first, so that a full disk changes nothing. An uncopied
   * `after` must be the `before` of a file that is deleted, which is then moved.
   * @param since A folder made after this time is removed with its last file.
   */
  async write(writes: Change[], since: number): Promise<void> {
    const copied = writes.filter(({ after }) => after && !isUncopied(after));
    const contents = await this.#repository.read(copied.map(({ after }) => after!.id));
    // Nothing waits from here on, which leaves an editor the least time to save in between.
    const overtaken = writes.find(({ path, before }) => !isSame(this.#read(path, before).version, before));
    if (overtaken) throw dockError("changedSince", overtaken.path);
    const sources = new Map<string, string>();
    try {
      for (const { path, after } of copied) {
        const temporary = join(this.#nearestFolder(path), `.agent-dock-${crypto.randomUUID()}.tmp`);
        sources.set(path, temporary);
        create(temporary, contents.get(after!.id)!, after!);
      }
    } catch (error) {
      for (const temporary of sources.values()) rmSync(temporary, { force: true });
      throw dockError("cannotSave", this.#folder, (error as Error).message);
    }

    const deletions = new Set(writes.filter(({ after }) => !after));
    const vacated = [...deletions].map(({ path }) => path);
    for (const { path, after } of writes.filter(({ after }) => isUncopied(after))) {
      const source = [...deletions].find(({ before }) => before?.id === after!.id)!;
      deletions.delete(source);
      sources.set(path, this.#at(source.path));
    }
    for (const { path } of deletions) rmSync(this.#at(path));
    for (const [path, source] of sources) {
      // Only empty folders can be left in one that a file replaces.
      if (this.#stat(path)?.isDirectory()) rmSync(this.#at(path), { recursive: true });
      mkdirSync(dirname(this.#at(path)), { recursive: true });
      renameSync(source, this.#at(path));
    }
    for (const folder of vacated.flatMap((path) => foldersAbove(path).reverse())) {
      const stats = this.#stat(folder);
      const isOurs = stats?.isDirectory() && stats.birthtimeMs >= since;
      if (isOurs && readdirSync(this.#at(folder)).length === 0) rmdirSync(this.#at(folder));
    }
  }

  /** Removes what a `write` that was cut off had prepared. */
  removeTemporaries(writes: Change[]): void {
    const folders = writes.flatMap(({ path }) => foldersAbove(path).filter((each) => this.#stat(each)?.isDirectory()));
    for (const folder of new Set([".", ...folders])) {
      for (const name of readdirSync(this.#at(folder))) if (TEMPORARY.test(name)) rmSync(join(this.#at(folder), name));
    }
  }

  #at(path: string): string {
    return join(this.#folder, path);
  }

  /** The first thing above a path that is no folder, or is missing. */
  #firstNonFolder(path: string): string | undefined {
    return foldersAbove(path).find((each) => !lstatSync(this.#at(each), { throwIfNoEntry: false })?.isDirectory());
  }

  #nearestFolder(path: string): string {
    return dirname(this.#at(this.#firstNonFolder(path) ?? path));
  }

  #stat(path: string): Stats | undefined {
    return this.#firstNonFolder(path) ? undefined : lstatSync(this.#at(path), { throwIfNoEntry: false });
  }

  #read(path: string, expected?: Version): { version?: Version; content?: Uint8Array } {
    const stats = this.#stat(path);
    if (!stats || stats.isDirectory()) return {};
    const [mode, id] = [modeOf(stats), uncopiedId(stats)];
    const isLink = stats.isSymbolicLink();
    if (stats.size > LARGEST_COPY_BYTES || id === expected?.id || !(isLink || stats.isFile())) {
      return { version: { id, mode } };
    }
    const content = isLink ? readlinkSync(this.#at(path), "buffer") : readFileSync(this.#at(path));
    return { version: { id: blobId(content), mode }, content };
  }

  #obstacle(path: string, deleted: Set<string>): Obstacle | undefined {
    const above = this.#firstNonFolder(path);
    if (above && this.#stat(above) && !deleted.has(above)) return "changedSince";
    const stats = this.#stat(path);
    if (stats?.isDirectory()) {
      const inside = readdirSync(this.#at(path), { recursive: true, withFileTypes: true })
        .filter((entry) => !entry.isDirectory())
        .map(({ parentPath, name }) => portableRelative(this.#folder, join(parentPath, name)));
      if (!inside.every((each) => deleted.has(each))) return "changedSince";
    }
    if (stats?.isFile() && stats.nlink > 1 && !deleted.has(path)) return "fileHardLinked";
    if (stats?.isFile() && !(stats.mode & 0o200 && isWritable(this.#at(path)))) return "fileReadOnly";
    return isWritable(this.#nearestFolder(path)) ? undefined : "fileReadOnly";
  }
}

function create(path: string, content: Uint8Array, version: Version): void {
  if (kindOf(version) === "link") return symlinkSync(new TextDecoder().decode(content), path);
  writeFileSync(path, content, { mode: version.mode });
  // The umask has had its say in the line above.
  chmodSync(path, version.mode);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
