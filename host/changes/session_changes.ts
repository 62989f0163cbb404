import { join } from "node:path";
import type { ChangedFile, ChangeList, FileChanges } from "../protocol/changes.ts";
import { dockError, type Problem, problem, toProblem } from "../protocol/problem.ts";
import type { GitOptions } from "../store/git.ts";
import { portableRelative } from "../store/project_path.ts";
import { ChangeLog, type Entry } from "./change_log.ts";
import { type Claim, Claims } from "./claims.ts";
import { commit, uncommitted } from "./commit.ts";
import type { FileRow } from "./diffs.ts";
import { type Change, isSame, isUncopied, type Version } from "./file_version.ts";
import type { FolderWatch, Writer } from "./folder_watch.ts";
import { untoldReverts } from "./revert_notes.ts";
import { Reverts } from "./reverts.ts";
import { FileRewind } from "./rewind.ts";
import { readBranch } from "./user_git.ts";

const PROMPT_CHARACTERS = 80;
const NOTICEABLE_WAIT_MS = 1000;

/** The time from a session's first write until nothing of it runs. */
interface Work {
  writer: Writer;
  entered: Promise<void>;
}

/** What one session has changed in its folder. It knows nothing of agents: it is told when they work. */
export class SessionChanges {
  readonly reverts: Reverts;
  /** A tool has been waiting a while for a snapshot. */
  isPreparing = false;
  #unsaved?: Problem;
  readonly #watch: FolderWatch;
  readonly #log: ChangeLog;
  readonly #onChange: () => void;
  readonly #claims = new Claims();
  #work?: Work;
  /** Resolves once all that this session has changed so far is in its log. */
  #recording?: Promise<void>;
  #cached?: { entries: Entry[]; rows: Map<string | undefined, Promise<FileRow[]>> };
  readonly #commits = new Map<string, Promise<string[]>>();

  /** @param onChange Called when a snapshot has brought news. */
  constructor(watch: FolderWatch, sessionId: string, onChange: () => void = () => {}) {
    this.#watch = watch;
    this.#log = new ChangeLog(watch.repository.path, sessionId);
    this.#onChange = onChange;
    this.reverts = new Reverts(watch, this.#log);
    this.#awaitToo(this.reverts.finishCutOff().catch((error) => this.#recordGap(error)));
  }

  get revision(): number {
    return this.#log.entries.length;
  }

  /** Why the latest turn's changes may be missing. */
  get problem(): Problem | undefined {
    const latest = this.#log.entries.findLast(({ kind }) => kind === "gap" || kind === "turn");
    return this.#unsaved ?? (latest?.kind === "gap" ? latest.problem as Problem : undefined);
  }

  /** Whether it has ever changed anything. */
  get hasHistory(): boolean {
    return this.#log.ofKind("edit").length > 0;
  }

  /** A prompt goes to the agent. What changes from here on belongs to its turn. */
  startTurn(promptId: string, text: string): void {
    const prompt = text.trim().replace(/\s+/g, " ").slice(0, PROMPT_CHARACTERS).toWellFormed();
    if (this.#log.ofKind("turn").at(-1)?.promptId !== promptId) {
      this.#add({ kind: "turn", promptId, prompt, at: Date.now() });
    }
    this.#watch.prepare().catch((error) => this.#recordGap(error));
    // Where delegates are still at work, what they have done so far belongs to the turn before.
    if (this.#work) this.#work = this.#enter();
  }

  /** Resolves once the files are safe to change. What has changed while nothing held a claim is someone else's. */
  async claim(id: string, claim: Claim): Promise<void> {
    const isFresh = !this.#work;
    const work = this.#work ??= this.#enter();
    await work.entered;
    if (!isFresh && !this.#claims.coversAll) await this.#watch.catchUp();
    if (this.#work) this.#claims.open(id, claim);
  }

  release(...ids: string[]): void {
    if (ids.filter((id) => this.#claims.end(id)).length > 0) this.#awaitToo(this.#watch.catchUp());
  }

  /**
   * Keeps a copy of a file that an edit tool is about to change, in case the snapshots leave it out. What it gives is
   * to be called once the edit has been made and its claim released.
   */
  async keepCopy(path: string): Promise<() => void> {
    const current = async (): Promise<Version | undefined> => (await this.#watch.files.current([{ path }]))[0];
    const [since, before] = [this.revision, await current()];
    const record = async (recording?: Promise<void>): Promise<void> => {
      const [after] = await Promise.all([current(), recording]);
      const isListed = this.#log.entries.slice(since)
        .some((entry) => entry.kind === "edit" && entry.changes.some((change) => change.path === path));
      if (!isListed && !isSame(before, after)) this.#add({ kind: "unlisted", changes: [{ path, before, after }] });
    };
    return () => this.#awaitToo(record(this.#recording).catch((error) => this.#recordGap(error)));
  }

  /** Compares these files with another folder's from now on, so that no revert brings conflict markers back. */
  async restartFrom(otherFolder: string, paths: string[]): Promise<void> {
    await this.#recording;
    const { files, repository: { place } } = this.#watch;
    const versionsIn = (folder: string): Promise<(Version | undefined)[]> =>
      files.current(paths.map((path) => ({ path: portableRelative(place.folder, join(folder, path)) })));
    const [theirs, marked] = [await versionsIn(otherFolder), await versionsIn(place.folder)];
    this.#add({ kind: "merge", changes: paths.map((path, at) => ({ path, before: theirs[at], after: marked[at] })) });
  }

  /** Nothing of the session runs any more. Resolves once what it has changed is recorded. */
  async stopWork(): Promise<void> {
    const work = this.#work;
    this.#work = undefined;
    const hadClaims = this.#claims.endAll();
    const leaving = work && this.#watch.leave(work.writer);
    // One that is still waiting for the first snapshot has changed nothing.
    if (hadClaims && leaving) this.#awaitToo(leaving);
    await this.#recording;
  }

  /** What the agent has not been told yet of reverts, and how to note that it has been. */
  untold(): { text: string; sent(): void } | undefined {
    const text = untoldReverts(this.#log.entries);
    return text ? { text, sent: () => this.#add({ kind: "told" }) } : undefined;
  }

  /** The files as last recorded, without waiting for a snapshot. */
  rows(promptId?: string): Promise<FileRow[]> {
    const { entries } = this.#log;
    if (this.#cached?.entries !== entries) this.#cached = { entries, rows: new Map() };
    const { rows } = this.#cached;
    if (!rows.has(promptId)) {
      const working = this.#watch.net.of(entries, promptId).then((changes) => this.#watch.diffs.rows(changes));
      rows.set(promptId, working);
      working.catch(() => rows.delete(promptId));
    }
    return rows.get(promptId)!;
  }

  async list(promptId?: string): Promise<ChangeList> {
    await this.#recording;
    const undone = new Set(this.#log.ofKind("undo").map(({ id }) => id));
    const { entries } = this.#log;
    const lastRevert = entries.slice(entries.findLastIndex(({ kind }) => kind === "edit" || kind === "commit") + 1)
      .filter((entry) => entry.kind === "revert").findLast(({ id, changes }) => !undone.has(id) && changes.length > 0);
    return {
      turns: await this.#turns(),
      problem: this.problem,
      lastRevert: lastRevert && { id: lastRevert.id, paths: lastRevert.changes.map(({ path }) => path) },
      files: (await this.rows(promptId)).map(toChangedFile),
    };
  }

  async diff(paths: string[], promptId?: string): Promise<FileChanges[]> {
    const wanted = new Set(paths);
    const rows = (await this.rows(promptId)).filter(({ path }) => wanted.has(path));
    const hunks = rows.length > 0 ? await this.#watch.diffs.hunks(rows) : [];
    return rows.map(({ path, version }, index) => ({ path, version, hunks: hunks[index]! }));
  }

  async images(path: string, promptId?: string): Promise<{ before?: string; after?: string }> {
    const row = (await this.rows(promptId)).find((each) => each.path === path);
    if (!row) throw dockError("changesOutdated");
    const [before, after] = [row.before, row.after].map((side) => isUncopied(side) ? undefined : side?.id);
    const contents = await this.#watch.repository.read([before, after].flatMap((id) => id ?? []));
    return { before: contents.get(before!)?.toString("base64"), after: contents.get(after!)?.toString("base64") };
  }

  async rewindTo(promptId: string): Promise<FileRewind | undefined> {
    await this.#recording;
    return FileRewind.to(promptId, this.#watch, this.#log, this.reverts);
  }

  /** The conversation has gone back to before this prompt, along with the files. */
  noteRewound(promptId: string): void {
    this.#add({ kind: "rewound", promptId });
  }

  branch(): Promise<string | undefined> {
    return readBranch(this.#userGit);
  }

  async uncommitted(paths = this.#everTouched()): Promise<string[]> {
    return await uncommitted(this.#userGit, paths);
  }

  /** A renamed file takes its old name along. */
  commit(id: string, paths: string[], message: string): Promise<string[]> {
    const run = async (): Promise<string[]> => {
      const touched = new Set(this.#everTouched());
      if (!paths.every((path) => touched.has(path))) throw dockError("changesOutdated");
      const chosen = new Set(paths);
      const oldNames = (await this.rows()).flatMap(({ path, from }) => from && chosen.has(path) ? from : []);
      const commits = await commit(this.#userGit, [...paths, ...oldNames], message);
      this.#add({ kind: "commit" });
      return commits;
    };
    if (!this.#commits.has(id)) this.#commits.set(id, run());
    return this.#commits.get(id)!;
  }

  get #userGit(): GitOptions {
    const { place: { folder, env }, signal } = this.#watch.repository;
    return { cwd: folder, env, signal };
  }

  /** A turn that was rewound is listed only while some change of it is left. */
  async #turns(): Promise<ChangeList["turns"]> {
    const { entries } = this.#log;
    const rewound = new Set(entries.flatMap((entry, end) => {
      if (entry.kind !== "rewound") return [];
      const turns = entries.slice(0, end).flatMap((each) => each.kind === "turn" ? each.promptId : []);
      return turns.includes(entry.promptId) ? turns.slice(turns.indexOf(entry.promptId)) : [];
    }));
    const changing = new Set(this.#log.ofKind("edit").map((edit) => edit.promptId));
    for (const id of rewound.intersection(changing)) if ((await this.rows(id)).length > 0) rewound.delete(id);
    return this.#log.ofKind("turn").filter(({ promptId }) => !rewound.has(promptId))
      .map(({ promptId, prompt }, index) => ({ promptId, prompt, number: index + 1 }))
      .filter(({ promptId }) => changing.has(promptId));
  }

  #everTouched(): string[] {
    return [...new Set(this.#log.ofKind("edit").flatMap(({ changes }) => changes.map(({ path }) => path)))];
  }

  #enter(): Work {
    const promptId = this.#log.ofKind("turn").at(-1)?.promptId ?? "";
    const writer: Writer = {
      claims: this.#claims,
      record: (changes: Change[], metas: Change[]) => {
        this.#add({ kind: "edit", promptId, at: Date.now(), changes, metas: metas.length > 0 ? metas : undefined });
        this.#onChange();
      },
      recordGap: (error) => this.#recordGap(error),
    };
    const timer = setTimeout(() => this.#setPreparing(true), NOTICEABLE_WAIT_MS);
    // Without snapshots the agent still works, and the bar says why nothing is listed.
    const entered = this.#watch.enter(writer, this.#work?.writer).catch(writer.recordGap).finally(() => {
      clearTimeout(timer);
      if (this.isPreparing) this.#setPreparing(false);
    });
    return { writer, entered };
  }

  #awaitToo(recording: Promise<void>): void {
    this.#recording = Promise.all([this.#recording, recording]).then(() => {});
  }

  #setPreparing(isPreparing: boolean): void {
    this.isPreparing = isPreparing;
    this.#onChange();
  }

  #recordGap(error: unknown): void {
    // A host that is closing has ended the snapshot itself, before any tool could run.
    if (this.#watch.repository.signal.aborted) return;
    this.#add({ kind: "gap", problem: toProblem(error) });
    this.#onChange();
  }

  #add(entry: Entry): void {
    try {
      this.#log.add(entry);
    } catch (error) {
      this.#unsaved = problem("cannotSave", this.#log.path, (error as Error).message);
    }
  }
}

function toChangedFile({ before: _, after: _after, isNew: _isNew, isMixed: _isMixed, ...file }: FileRow): ChangedFile {
  return file;
}
