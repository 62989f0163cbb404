import { signal } from "@lit-labs/signals";
import type { ChangedFile, ChangeList, RevertRequest } from "../../host/protocol/changes.ts";
import type { DiffHunk } from "../../host/protocol/items.ts";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import { randomId } from "../kit/random_id.ts";
import type { Call } from "../state/calls.ts";
import { Comments } from "./comments.ts";
import { Kept } from "../state/kept.ts";

const ROWS_AT_ONCE = 300;
/** Rows come in steps, so that the first show at once and no step holds up scrolling. */
const ROWS_PER_STEP = 10;
/** A file with more changed lines starts folded, and so do all once the list has more than the second figure. */
const LONGEST_OPEN_FILE = 3000;
const MOST_OPEN_LINES = 50_000;

/** A file, and its Unity `.meta` where that changed too. */
export type Row = [file: ChangedFile, meta?: ChangedFile];

/** What came of the last action. */
export type Outcome =
  | { problem: Problem; /** Goes ahead after all. */ keepLaterEdits?(): void }
  | { notReverted: string[] }
  | { commits: string[]; files: number };

function toggled(set: Set<string>, entries: string[], isIn: boolean): Set<string> {
  return isIn ? set.union(new Set(entries)) : set.difference(new Set(entries));
}

/** One page's look at one session's changes: what it has loaded, and what the user has folded, ticked and typed. */
export class Review {
  /** The turn that is shown; none for the whole session. */
  readonly promptId = signal<string | undefined>(undefined);
  readonly list = signal<ChangeList | undefined>(undefined);
  readonly rows = signal<Row[]>([]);
  /** How many rows are drawn, and how many will be without a click. */
  readonly drawnRows = signal(0);
  readonly wantedRows = signal(ROWS_AT_ONCE);
  /** Absent until the user's git has answered. */
  readonly uncommitted = signal<Set<string> | undefined>(undefined);
  readonly unticked = signal(new Set<string>());
  readonly message = signal("");
  readonly outcome = signal<Outcome | undefined>(undefined);
  readonly isBusy = signal(false);
  /** Hooks and signing can take minutes. */
  readonly isCommitting = signal(false);
  readonly comments: Comments;
  readonly #kept: Kept<{ message: string; unticked: string[] }>;
  readonly #open = signal(new Set<string>());
  readonly #chosenOpen = new Map<string, boolean>();
  /** By version. */
  readonly #hunks = signal(new Map<string, DiffHunk[]>());
  #loads = 0;

  constructor(readonly sessionId: string, private readonly call: Call) {
    this.comments = new Comments(sessionId);
    this.#kept = new Kept("commit", sessionId);
    const { message = "", unticked = [] } = this.#kept.read() ?? {};
    this.message.set(message);
    this.unticked.set(new Set(unticked));
  }

  get #scope(): { sessionId: string; promptId?: string } {
    return { sessionId: this.sessionId, promptId: this.promptId.get() };
  }

  /** The rows that a commit would hold. */
  get ticked(): Row[] {
    return this.rows.get().filter((row) => this.canCommit(row) && !this.unticked.get().has(row[0].path));
  }

  canCommit(row: Row): boolean {
    const uncommitted = this.uncommitted.get();
    return !uncommitted || row.some((file) => uncommitted.has(file!.path) || uncommitted.has(file!.from!));
  }

  isOpen({ path }: ChangedFile): boolean {
    return this.#open.get().has(path);
  }

  hunksOf({ version }: ChangedFile): DiffHunk[] | undefined {
    return this.#hunks.get().get(version);
  }

  images({ path }: ChangedFile): Promise<{ before?: string; after?: string }> {
    return this.call("changes.images", { ...this.#scope, path });
  }

  /** The list and its diffs change together, so that nothing jumps. */
  async load(): Promise<void> {
    const load = ++this.#loads;
    try {
      const list = await this.call("changes.list", this.#scope);
      const shown = this.promptId.get();
      // The turn may have been rewound.
      if (load === this.#loads && shown && !list.turns.some(({ promptId }) => promptId === shown)) {
        return await this.showTurn(undefined);
      }
      const metas = new Map(list.files.map((file) => [file.asset, file]));
      const rows = list.files.filter(({ asset }) => !asset)
        .map((file): Row => metas.has(file.path) ? [file, metas.get(file.path)] : [file]);
      const wanted = Math.min(rows.length, this.wantedRows.get());
      let count = this.drawnRows.get();
      do {
        count = Math.min(wanted, count + ROWS_PER_STEP);
        const open = this.#openAmong(rows.slice(0, count));
        const hunks = await this.#hunksFor(open.flat() as ChangedFile[]);
        if (load !== this.#loads) return;
        this.list.set(list);
        this.rows.set(rows);
        this.drawnRows.set(count);
        this.#hunks.set(hunks);
        this.#open.set(new Set(open.map(([{ path }]) => path)));
        await new Promise((resolve) => setTimeout(resolve));
      } while (count < wanted);
    } catch (error) {
      this.outcome.set({ problem: toProblem(error) });
    }
  }

  async loadUncommitted(): Promise<void> {
    // Without an answer every file can be ticked, and a commit then says what is wrong.
    const paths = await this.call("changes.uncommitted", { sessionId: this.sessionId }).catch(() => undefined);
    this.uncommitted.set(paths && new Set(paths));
  }

  showTurn(promptId: string | undefined): Promise<void> {
    this.promptId.set(promptId);
    this.reset();
    return this.load();
  }

  /** Stops loading, and starts from the top the next time. */
  reset(): void {
    this.#loads++;
    this.outcome.set(undefined);
    this.drawnRows.set(0);
  }

  showMore(): Promise<void> {
    this.wantedRows.set(this.wantedRows.get() + ROWS_AT_ONCE);
    return this.load();
  }

  async setOpen(rows: Row[], isOpen: boolean | undefined): Promise<void> {
    const paths = rows.map(([{ path }]) => path);
    for (const path of paths) {
      if (isOpen === undefined) this.#chosenOpen.delete(path);
      else this.#chosenOpen.set(path, isOpen);
    }
    if (isOpen === false) this.#open.set(toggled(this.#open.get(), paths, false));
    else await this.load();
  }

  tick(rows: Row[], isTicked: boolean): void {
    this.unticked.set(toggled(this.unticked.get(), rows.map(([{ path }]) => path), !isTicked));
    this.#keep();
  }

  setMessage(message: string): void {
    this.message.set(message);
    this.#keep();
  }

  revert(files: ChangedFile[], options: Pick<RevertRequest, "hunk" | "keepLaterEdits"> = {}): Promise<void> {
    const shown = files.map(({ path, version }) => ({ path, version }));
    return this.#act(async () => {
      try {
        const result = await this.call("changes.revert", { ...this.#scope, id: randomId(), files: shown, ...options });
        return result.notReverted.length > 0 ? result : undefined;
      } catch (error) {
        const problem = toProblem(error);
        if (problem.code !== "changedSince" || options.keepLaterEdits) throw error;
        return { problem, keepLaterEdits: () => this.revert(files, { ...options, keepLaterEdits: true }) };
      }
    });
  }

  undo(id: string): Promise<void> {
    return this.#act(() => this.call("changes.undoRevert", { sessionId: this.sessionId, id }).then(() => undefined));
  }

  commit(): Promise<void> {
    const { ticked, sessionId } = this;
    const paths = ticked.flat().map((file) => file!.path);
    return this.#act(async () => {
      this.isCommitting.set(true);
      const result = await this.call("changes.commit", {
        sessionId,
        id: randomId(),
        paths,
        message: this.message.get(),
      }).finally(() => this.isCommitting.set(false));
      this.setMessage("");
      return { ...result, files: ticked.length };
    });
  }

  #keep(): void {
    this.#kept.write({ message: this.message.get(), unticked: [...this.unticked.get()] });
  }

  /** One action at a time, so that a double click reverts no second hunk. */
  async #act(action: () => Promise<Outcome | undefined>): Promise<void> {
    if (this.isBusy.get()) return;
    this.isBusy.set(true);
    this.outcome.set(undefined);
    const outcome = await action().catch((error) => ({ problem: toProblem(error) }));
    await Promise.all([this.load(), this.loadUncommitted()]);
    if (outcome) this.outcome.set(outcome);
    this.isBusy.set(false);
  }

  #openAmong(rows: Row[]): Row[] {
    let total = 0;
    return rows.filter(([{ path, added, removed }]) =>
      this.#chosenOpen.get(path) ??
        (added + removed <= LONGEST_OPEN_FILE && (total += added + removed) <= MOST_OPEN_LINES)
    );
  }

  async #hunksFor(files: ChangedFile[]): Promise<Map<string, DiffHunk[]>> {
    const known = files.flatMap((file) => this.hunksOf(file) ? [{ ...file, hunks: this.hunksOf(file)! }] : []);
    const paths = files.filter((file) => !file.opaque && !this.hunksOf(file)).map(({ path }) => path);
    const loaded = paths.length > 0 ? await this.call("changes.diff", { ...this.#scope, paths }) : [];
    return new Map([...known, ...loaded].map(({ version, hunks }) => [version, hunks]));
  }
}
