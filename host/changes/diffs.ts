import type { ChangedFile } from "../protocol/changes.ts";
import type { DiffHunk } from "../protocol/items.ts";
import { splitFields } from "../store/git.ts";
import { type Change, isUncopied, kindOf, type Version } from "./file_version.ts";
import type { NetChange } from "./net_changes.ts";
import type { Repository } from "./repository.ts";
import { assetOf, metaOf } from "./unity_meta.ts";

/** A line of minified code shows only its start. */
const LONGEST_LINE = 5000;

/** A listed file with its two sides. For a renamed one, `before` is what lay at `from`. */
export type FileRow = ChangedFile & NetChange;

type Counts = Pick<ChangedFile, "added" | "removed" | "opaque">;

function versionOf({ before, after }: Change): string {
  return [before, after].map((side) => side ? `${side.id}/${kindOf(side)}` : "").join(" ");
}

function hasCopies({ before, after }: Change): boolean {
  return !isUncopied(before) && !isUncopied(after);
}

/** Has git compare the sides of changes. */
export class Diffs {
  readonly #repository: Repository;
  readonly #counts = new Map<string, Counts>();

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** By path, with a deleted and an added file as one where it was renamed. */
  async rows(changes: NetChange[]): Promise<FileRow[]> {
    const byPath = new Map(changes.map((change) => [change.path, change]));
    const renames = await this.#renames(byPath);
    const sources = new Set(renames.values());
    const paired = changes.filter(({ path }) => !sources.has(path)).map((change) => {
      const from = renames.get(change.path);
      return from ? { ...change, from, before: byPath.get(from)!.before } : { ...change, from };
    });
    await this.#count(paired);
    const listed = new Set(paired.map(({ path }) => path));
    return paired.map((change): FileRow => {
      const { path, from, before, after, isNew } = change;
      const asset = assetOf(path);
      return {
        ...change,
        status: from ? "renamed" : !after ? "deleted" : isNew ? "added" : "modified",
        ...this.#counts.get(versionOf(change)) ?? { added: 0, removed: 0, opaque: "uncopied" },
        isExecutable: executableSince(before, after),
        asset: asset && listed.has(asset) ? asset : undefined,
        version: versionOf(change),
      };
    }).sort((a, b) => a.path < b.path ? -1 : 1);
  }

  /** The hunks of each change, in the same order. */
  async hunks(changes: Change[]): Promise<DiffHunk[][]> {
    const all = changes.map((): DiffHunk[] => []);
    const patch = await this.#compare(
      changes.map((change) => hasCopies(change) ? change : {}),
      "--patch",
      "--histogram",
    );
    let hunks: DiffHunk[] = [];
    for (const line of patch.toString().split("\n")) {
      if (line.startsWith("diff ")) hunks = all[Number(/\d+$/.exec(line)![0])]!;
      else if (line.startsWith("@@")) hunks.push(emptyHunk(line));
      else if (line) hunks.at(-1)?.lines.push(line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);
    }
    return all;
  }

  async #compare(sides: Omit<Change, "path">[], ...options: string[]): ReturnType<Repository["git"]> {
    const trees = await this.#repository.flatTrees(
      sides.map(({ before }) => before?.id),
      sides.map(({ after }) => after?.id),
    );
    return await this.#repository.git(["diff-tree", ...options, ...trees]);
  }

  async #count(changes: Change[]): Promise<void> {
    const open = changes.filter((change) => hasCopies(change) && !this.#counts.has(versionOf(change)));
    if (open.length === 0) return;
    const fields = splitFields(await this.#compare(open, "--numstat", "--histogram", "-z"));
    for (const change of open) this.#counts.set(versionOf(change), { added: 0, removed: 0 });
    for (const [added, removed, index] of fields.map((field) => field.split("\t"))) {
      const counts: Counts = added === "-"
        ? { added: 0, removed: 0, opaque: "binary" }
        : { added: Number(added), removed: Number(removed) };
      this.#counts.set(versionOf(open[Number(index)]!), counts);
    }
  }

  /** The old path of each renamed file, by its new one. */
  async #renames(changes: Map<string, Change>): Promise<Map<string, string>> {
    // All `.meta` files look alike, so they follow their assets.
    const ends = [...changes.values()].filter(({ path, before, after }) => !(before && after) && !assetOf(path));
    const renames = new Map<string, string>();
    const copied = ends.filter(hasCopies);
    if (copied.some(({ before }) => before) && copied.some(({ after }) => after)) {
      const fields = splitFields(
        await this.#compare(copied, "--find-renames", "--diff-filter=R", "--name-status", "-z"),
      );
      const pathAt = (at: number): string => copied[Number(fields[at])]!.path;
      for (let at = 0; at < fields.length; at += 3) renames.set(pathAt(at + 2), pathAt(at + 1));
    }
    // Moving a file keeps its size and date.
    const gone = new Map(ends.filter(({ before }) => isUncopied(before)).map(({ path, before }) => [before!.id, path]));
    for (const { path, after } of ends) {
      const from = after && gone.get(after.id);
      if (from && gone.delete(after.id)) renames.set(path, from);
    }
    for (const [to, from] of [...renames]) {
      const [added, deleted] = [changes.get(metaOf(to)), changes.get(metaOf(from))];
      if (added && deleted && !added.before && !deleted.after) renames.set(added.path, deleted.path);
    }
    return renames;
  }
}

function executableSince(before?: Version, after?: Version): boolean | undefined {
  const [was, is] = [before, after].map((side) => side && kindOf(side) === "executable");
  return was === undefined || was === is ? undefined : is;
}

function emptyHunk(header: string): DiffHunk {
  // Git gives a side with no lines as starting at the line before.
  const [oldStart, newStart] = [...header.matchAll(/[-+](\d+)(,0 )?/g)].map(([, start, isEmpty]) =>
    Number(start) + (isEmpty ? 1 : 0)
  );
  return { oldStart: oldStart!, newStart: newStart!, lines: [] };
}
