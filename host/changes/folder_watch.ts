import pLimit from "p-limit";
import type { Claims } from "./claims.ts";
import { clearOld } from "./clearing.ts";
import { Diffs } from "./diffs.ts";
import type { Change } from "./file_version.ts";
import { NetChanges } from "./net_changes.ts";
import { type FolderPlace, Repository } from "./repository.ts";
import { type Snapshot, Snapshots } from "./snapshots.ts";
import { metaOf } from "./unity_meta.ts";
import { WorkingFiles } from "./working_files.ts";

/** A session, for as long as it may be changing files. */
export interface Writer {
  readonly claims: Claims;
  record(changes: Change[], metas: Change[]): void;
  /** Edits since the last snapshot have been missed. */
  recordGap(error: unknown): void;
}

/** One folder's snapshots. What changes from one to the next goes to the sessions that were at work, or to nobody. */
export class FolderWatch {
  readonly repository: Repository;
  readonly net: NetChanges;
  readonly diffs: Diffs;
  readonly files: WorkingFiles;
  readonly #snapshots: Snapshots;
  readonly #inOrder = pLimit(1);
  readonly #writers = new Set<Writer>();
  #last?: Snapshot;
  #waiting?: Promise<void>;
  #clearing?: Promise<void>;

  constructor(place: FolderPlace) {
    this.repository = new Repository(place);
    this.net = new NetChanges(this.repository);
    this.diffs = new Diffs(this.repository);
    this.files = new WorkingFiles(this.repository);
    this.#snapshots = new Snapshots(this.repository);
  }

  /** Takes the first snapshot, which reads every file, ahead of need. */
  prepare(): Promise<void> {
    return this.#inOrder(() => this.#last ? undefined : this.#step());
  }

  /** Once this resolves, what changes is the writer's, and no longer that of the one whose place it takes. */
  enter(writer: Writer, previous?: Writer): Promise<void> {
    return this.#inOrder(async () => {
      await this.#step().finally(() => this.#writers.delete(previous!));
      this.#writers.add(writer);
    });
  }

  /** Records what the writer has changed last. Later changes are not its own. */
  leave(writer: Writer): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#writers.has(writer)) await this.#step().catch(() => {});
      this.#writers.delete(writer);
    });
  }

  /** Records what the writers have changed so far. They are told of a failure. */
  catchUp(): Promise<void> {
    return this.#waiting ??= this.#inOrder(async () => {
      this.#waiting = undefined;
      if (this.#writers.size > 0) await this.#step().catch(() => {});
    });
  }

  /** Runs a change of our own between snapshots, so that no writer is blamed for the paths that it gives. */
  change(work: () => Promise<string[]>): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#writers.size > 0) await this.#step();
      const written = await work();
      if (this.#writers.size > 0) await this.#step(new Set(written)).catch(() => {});
    });
  }

  /** In the background. A failure costs only space, and the next day tries again. */
  clearOld(): void {
    this.#clearing ??= clearOld(this.repository, this.#snapshots).catch(() => {})
      .finally(() => this.#clearing = undefined);
  }

  /** @param finishesClearing For a host that ends with its turn, and so would never get that done. */
  async close({ finishesClearing = false } = {}): Promise<void> {
    if (finishesClearing) await this.#clearing;
    this.repository.close();
    await Promise.all([this.#inOrder(() => {}), this.#clearing]);
  }

  async #step(ours = new Set<string>()): Promise<void> {
    const from = this.#last;
    try {
      const startedAt = performance.now();
      const to = await this.#snapshots.take();
      // Asked after the snapshot, so that a tool which started during it is known.
      const claims = [...this.#writers].map((writer) => ({ writer, claimOn: writer.claims.take(startedAt) }));
      const changes = from && claims.length > 0 ? await this.#snapshots.between(from, to) : [];
      const deleted = to.unityRoots.length > 0 ? changes.filter(({ after }) => !after) : [];
      const metas = await this.#snapshots.versionsIn(to, deleted.map(({ path }) => metaOf(path)));
      this.#last = to;
      for (const { writer, claimOn } of claims) {
        const own = changes.filter(({ path }) =>
          !ours.has(path) && claimOn(path) > 0 && claims.every((other) => other.claimOn(path) <= claimOn(path))
        );
        const ownMetas = own.map(({ path }) => ({ path: metaOf(path), before: metas.get(metaOf(path)) }));
        if (own.length > 0) writer.record(own, ownMetas.filter(({ before }) => before));
      }
    } catch (error) {
      for (const writer of this.#writers) writer.recordGap(error);
      throw error;
    }
  }
}
