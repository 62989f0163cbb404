import { existsSync } from "node:fs";
import { join } from "node:path";
import type { RevertRequest } from "../protocol/changes.ts";
import type { DiffHunk } from "../protocol/items.ts";
import { dockError } from "../protocol/problem.ts";
import { listPaths } from "../rules/path_list.ts";
import { ancestors } from "../store/project_path.ts";
import { UNITY_VERSION_FILE } from "../store/unity_files.ts";
import type { ChangeLog, EntryOf } from "./change_log.ts";
import type { FileRow } from "./diffs.ts";
import { type Change, isBinary, isSame, isUncopied, kindOf, type Version } from "./file_version.ts";
import type { FolderWatch } from "./folder_watch.ts";
import { applyEdits, fromLines, leftAfterRevert, toLines } from "./line_edits.ts";
import type { NetChange } from "./net_changes.ts";
import { filesNote, hunkNote } from "./revert_notes.ts";
import { assetOf, metaOf } from "./unity_meta.ts";
import type { Obstacle } from "./working_files.ts";

type Refusal = Obstacle | "laterEditsOverlap" | "noCopyKept";
type Left = EntryOf<"revert">["left"];

export interface Plan {
  /** From what each file holds now to what it is to hold. */
  writes: Change[];
  /** The files that stay as they are. */
  refused: Map<string, Refusal>;
}

/** Takes one session's changes back out of its folder. */
export class Reverts {
  readonly #watch: FolderWatch;
  readonly #log: ChangeLog;

  constructor(watch: FolderWatch, log: ChangeLog) {
    this.#watch = watch;
    this.#log = log;
  }

  /** Gives the files that stay for want of a copy. Any other obstacle is thrown, and nothing is written. */
  async revert(request: RevertRequest): Promise<string[]> {
    const { id, promptId, hunk, keepLaterEdits = false } = request;
    let uncopied: string[] = [];
    await this.#watch.change(async () => {
      if (this.#log.ofKind("revert").some((entry) => entry.id === id)) return [];
      const rows = await this.#watch.diffs.rows(await this.#watch.net.of(this.#log.entries, promptId));
      const chosen = choose(rows, request);
      const part = hunk === undefined ? undefined : await this.#partOf(chosen[0]!, hunk);
      const steps = part ? [part.step] : withPartners(rows, chosen).flatMap(stepsOf);
      const { writes, refused } = await this.plan(steps, keepLaterEdits);
      refuse(new Map([...refused].filter(([, reason]) => reason !== "noCopyKept" || writes.length === 0)));
      uncopied = [...refused.keys()];

      const paths = steps.map(({ path }) => path).filter((path) => !refused.has(path));
      const left = part
        ? await this.#leftOfTurns(part.step, promptId)
        : this.droppedFrom(paths, (turn) => !promptId || turn === promptId);
      const note = part ? hunkNote(part.step.path, part.hunk) : filesNote(paths, { isWhole: !promptId });
      return await this.carryOut({ kind: "revert", id, changes: writes, left, note });
    });
    return uncopied;
  }

  undo(id: string): Promise<void> {
    return this.#watch.change(async () => {
      const revert = this.#log.ofKind("revert").find((entry) => entry.id === id);
      if (!revert) throw dockError("changesOutdated");
      if (this.#log.ofKind("undo").some((entry) => entry.id === id)) return [];
      const writes = revert.changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
      const obstacles = this.#watch.files.obstacles(writes);
      // A file that the revert itself put back as read-only may go again.
      for (const { path, before } of writes) {
        if (obstacles.get(path) === "fileReadOnly" && before && !(before.mode & 0o200)) obstacles.delete(path);
      }
      refuse(obstacles);
      return await this.carryOut({ kind: "undo", id, changes: writes });
    });
  }

  /** Works out how to take the steps back. With `merges`, other people's later edits are kept rather than refused. */
  async plan(steps: NetChange[], merges: boolean): Promise<Plan> {
    const { files, net } = this.#watch;
    const current = await files.current(steps);
    const results = await net.takeOut(steps.map((step, index) => ({ ...step, now: current[index] })));
    const refused = new Map<string, Refusal>();
    const wanted = steps.flatMap(({ path, after, isMixed }, index): Change | [] => {
      const [now, { version, overlap }] = [current[index], results[index]!];
      if (isSame(now, version) && !overlap && merges) return [];
      if (!merges && (isMixed || !isSame(now, after))) refused.set(path, "changedSince");
      else if (overlap) refused.set(path, "laterEditsOverlap");
      // Permissions are not part of a change, so those of today stay.
      const mode = now && version && kindOf(now) === kindOf(version) ? now.mode : version?.mode;
      return { path, before: now, after: version && { id: version.id, mode: mode! } };
    });
    const writes = [...wanted, ...await this.#metaWrites(wanted, new Set(steps.map(({ path }) => path)))];
    const open = (): Change[] => writes.filter(({ path }) => !refused.has(path));
    // Each file that stays may keep another from going: its `.meta`, its other name, a folder in its place.
    for (let count = -1; count < refused.size;) {
      count = refused.size;
      for (const path of lackingCopies(open())) refused.set(path, "noCopyKept");
      for (const [path, obstacle] of files.obstacles(open())) refused.set(path, obstacle);
      for (const { path } of open()) {
        const reason = refused.get(assetOf(path) ?? metaOf(path));
        if (reason) refused.set(path, reason);
      }
    }
    return { writes: open(), refused };
  }

  /** Writes the entry's changes and logs it. Gives their paths. */
  async carryOut(entry: EntryOf<"revert" | "undo">): Promise<string[]> {
    try {
      this.#log.unfinished = entry;
    } catch (error) {
      throw dockError("cannotSave", this.#log.path, (error as Error).message);
    }
    await this.#finish(entry, entry.changes);
    return entry.changes.map(({ path }) => path);
  }

  /** Writes the rest of a revert or an undo that a crash cut off. A file that has been edited since stays as it is. */
  async finishCutOff(): Promise<void> {
    if (!this.#log.unfinished) return;
    await this.#watch.change(async () => {
      const entry = this.#log.unfinished;
      if (entry?.kind !== "revert" && entry?.kind !== "undo") return [];
      const { files } = this.#watch;
      files.removeTemporaries(entry.changes);
      const now = await files.current(entry.changes);
      await this.#finish(entry, entry.changes.filter(({ before }, index) => isSame(now[index], before)));
      return entry.changes.map(({ path }) => path);
    });
  }

  async #finish(entry: EntryOf<"revert" | "undo">, writes: Change[]): Promise<void> {
    const log = this.#log;
    await this.#watch.files.write(writes, log.ofKind("turn")[0]?.at ?? Date.now()).catch((error) => {
      log.unfinished = undefined;
      throw error;
    });
    if (!log.ofKind(entry.kind).some(({ id }) => id === entry.id)) log.add(entry);
    log.unfinished = undefined;
  }

  /** Says that nothing is left of the chosen turns' changes to these files. */
  droppedFrom(paths: string[], isChosen: (promptId: string) => boolean): Left {
    const wanted = new Set(paths);
    const edits = this.#log.ofKind("edit").filter(({ promptId }) => isChosen(promptId));
    return [...Map.groupBy(edits, ({ promptId }) => promptId)].flatMap(([promptId, entries]) => {
      const touched = new Set(entries.flatMap(({ changes }) => changes.map(({ path }) => path)));
      return [...touched.intersection(wanted)].map((path) => ({ promptId, path }));
    });
  }

  /** One hunk as a step of its own; nothing where the hunk is the file's whole change, such as its creation. */
  async #partOf(row: FileRow, index: number): Promise<{ step: NetChange; hunk: DiffHunk } | undefined> {
    const { path, before, after } = row;
    const hunk = (await this.#watch.diffs.hunks([row]))[0]![index];
    if (!hunk) throw dockError("changesOutdated");
    if (!before || !after || kindOf(before) === "link" || kindOf(after) === "link") return undefined;
    const contents = await this.#watch.repository.read([before.id, after.id]);
    const count = (sign: string): number => hunk.lines.filter(([first]) => first === " " || first === sign).length;
    const [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
    const lines = toLines(contents.get(before.id)).slice(oldAt, oldAt + count("-"));
    const reverted = applyEdits(toLines(contents.get(after.id)), [{ start: newAt, end: newAt + count("+"), lines }]);
    return { step: { path, before: await this.#store(reverted, after), after, isNew: false }, hunk };
  }

  async #store(lines: string[], { mode }: Version): Promise<Version> {
    const [id] = await this.#watch.repository.write([fromLines(lines)]);
    return { id: id!, mode };
  }

  /** What the revert of one hunk leaves of each turn's change to that file. */
  async #leftOfTurns({ path, before: to, after: from }: Change, onlyTurn?: string): Promise<Left> {
    if (onlyTurn) return [{ promptId: onlyTurn, path, after: to }];
    const left: Left = [];
    for (const { promptId } of this.droppedFrom([path], () => true)) {
      const turn = (await this.#watch.net.of(this.#log.entries, promptId)).find((change) => change.path === path);
      const sides = [turn?.before, turn?.after, from, to];
      if (!turn?.after || sides.some(isUncopied)) continue;
      const contents = await this.#watch.repository.read(sides.flatMap((side) => side?.id ?? []));
      if (contents.values().some(isBinary)) continue;
      const linesOf = (side?: Version): string[] => toLines(side && contents.get(side.id));
      const lines = leftAfterRevert(linesOf(turn.before), linesOf(turn.after), linesOf(from), linesOf(to));
      left.push({ promptId, path, after: await this.#store(lines, turn.after) });
    }
    return left;
  }

  /** Unity adds and deletes a `.meta` after the turn that added or deleted its asset. It goes and comes back with it. */
  async #metaWrites(writes: Change[], planned: Set<string>): Promise<Change[]> {
    const { folder } = this.#watch.repository.place;
    const kept = new Map(this.#log.ofKind("edit").flatMap(({ metas = [] }) => metas).map((meta) => [meta.path, meta]));
    const isInUnity = (path: string): boolean =>
      ancestors(join(folder, path)).some((each) => existsSync(join(each, UNITY_VERSION_FILE)));
    const assets = writes.filter(({ path, before, after }) =>
      !(before && after) && !assetOf(path) && !planned.has(metaOf(path)) && isInUnity(path)
    );
    const current = await this.#watch.files.current(assets.map(({ path }) => ({ path: metaOf(path) })));
    return assets.flatMap((asset, index) => {
      const [path, before] = [metaOf(asset.path), current[index]];
      const after = asset.after && (before ?? kept.get(path)?.before);
      return isSame(before, after) ? [] : { path, before, after };
    });
  }
}

function choose(rows: FileRow[], { files }: RevertRequest): FileRow[] {
  const byPath = new Map(rows.map((row) => [row.path, row]));
  return files.map(({ path, version }) => {
    const row = byPath.get(path);
    if (row?.version !== version) throw dockError("changesOutdated");
    return row;
  });
}

/** An asset and its `.meta` go together. */
function withPartners(rows: FileRow[], chosen: FileRow[]): FileRow[] {
  const assets = new Set(chosen.map(({ path, asset }) => asset ?? path));
  return rows.filter(({ path, asset }) => assets.has(asset ?? path));
}

function stepsOf(row: FileRow): NetChange[] {
  return row.from ? [{ ...row, before: undefined }, { ...row, path: row.from, after: undefined }] : [row];
}

/** A file with no copy can be neither brought back nor, since that could not be undone, replaced. It can be moved. */
function lackingCopies(writes: Change[]): string[] {
  const needy = writes.filter(({ before, after }) => isUncopied(before) || isUncopied(after));
  return [...Map.groupBy(needy, ({ before, after }) => (before ?? after)!.id).values()]
    .filter((group) =>
      !(group.length === 2 && group.some(({ before }) => !before) && group.some(({ after }) => !after))
    )
    .flatMap((group) => group.map(({ path }) => path));
}

/** Throws for the first kind of refusal, naming the files that it holds for. */
function refuse(refused: Map<string, Refusal>): void {
  for (const [reason, entries] of Map.groupBy(refused, ([, reason]) => reason)) {
    throw dockError(reason, listPaths(entries.map(([path]) => path)));
  }
}
