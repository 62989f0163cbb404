import type { HarnessId } from "../protocol/models.ts";
import { Pacer } from "../store/pacer.ts";
import type { Environment } from "../store/place.ts";
import { unlessUnreadable } from "../store/unreadable.ts";
import type { EntryWriter } from "./entries.ts";
import { type ChangedFile, inBatches, readFiles, type Reading, type UsageLogs } from "./file_reading.ts";
import { type Ledger, savePlan } from "./ledger.ts";
import type { Sql } from "./ledger_file.ts";
import { Source } from "./schema.ts";
import { saveTotals, settleSideCalls } from "./totals.ts";

export interface IndexerOptions {
  env: Environment;
  logs(): Promise<UsageLogs>;
  /** Set where nothing else needs the thread: how to read the files then, with no pauses. */
  readAlone?(logs: UsageLogs, files: ChangedFile[], bytes: number): AsyncIterable<Reading[]> | Iterable<Reading[]>;
}

type Conversation = { harness: HarnessId; nativeId: string };

/** A few milliseconds' work. */
const BATCH = { entries: 200, bytes: 256 * 1024 };
const TITLE_CHARACTERS = 200;

const stampOf = ({ size, modifiedAt }: ChangedFile): string => `${size} ${modifiedAt}`;
const textOr = (value: unknown): string | undefined => typeof value === "string" ? value : undefined;

/** Keeps the ledger in step with the harnesses' files. Two hosts may do so at once, since nothing counts twice. */
export class Indexer {
  readonly #ledger: Ledger;
  readonly #options: IndexerOptions;
  readonly #running = new Set<Promise<unknown>>();
  #everything?: Promise<void>;
  #isClosed = false;

  constructor(ledger: Ledger, options: IndexerOptions) {
    this.#ledger = ledger;
    this.#options = options;
  }

  /**
   * Reads what was appended to any file. While that goes on, a second call joins the first.
   * @param onProgress Told the bytes read so far and in all, first before any is read.
   * @throws {DockError} If the ledger cannot be written.
   */
  catchUp(onProgress?: (done: number, total: number) => void): Promise<void> {
    return this.#everything ??= this.#tracked(this.#index(undefined, onProgress))
      .finally(() => this.#everything = undefined);
  }

  /** The same for one conversation, without waiting for the others. With more than `maxBytes` to read, it reads none. */
  catchUpOn(conversation: Conversation, maxBytes = Infinity): Promise<void> {
    return this.#tracked(this.#index({ ...conversation, maxBytes }));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#running);
  }

  #tracked(work: Promise<void>): Promise<void> {
    this.#running.add(work);
    return work.finally(() => this.#running.delete(work));
  }

  async #index(
    only?: Conversation & { maxBytes: number },
    onProgress?: (done: number, total: number) => void,
  ): Promise<void> {
    const { readAlone } = this.#options;
    const pacer = readAlone ? undefined : new Pacer();
    const logs = await this.#options.logs();
    const files = await this.#changedFiles(logs, only, pacer);
    if (files.length === 0 || this.#isClosed) return;
    const total = files.reduce((sum, { size, progress }) => sum + Math.max(0, size - (progress?.readTo ?? 0)), 0);
    if (only && total > only.maxBytes) return;
    let done = 0;
    onProgress?.(done, total);
    const listLoaded = this.#ledger.loadListPrices();
    for await (const batch of readAlone?.(logs, files, total) ?? inBatches(readFiles(logs, files), BATCH)) {
      await listLoaded;
      if (pacer?.isDue) await pacer.pause();
      if (this.#isClosed) return;
      this.#ledger.write({}, (sql, writer) => saveReadings(sql, writer, batch));
      done += batch.reduce((sum, { bytes }) => sum + bytes, 0);
      onProgress?.(Math.min(done, total), total);
    }
  }

  /** Oldest first, so that a conversation is read before its forks. */
  async #changedFiles(logs: UsageLogs, only?: Conversation, pacer?: Pacer): Promise<ChangedFile[]> {
    if (this.#isClosed) return [];
    const knownStamp = this.#stamps(only === undefined);
    const changed: (ChangedFile & { createdAt: number })[] = [];
    for (const [harness, log] of logs) {
      for (const path of only && only.harness !== harness ? [] : log.files(this.#options.env, only?.nativeId)) {
        if (pacer?.isDue) await pacer.pause();
        if (this.#isClosed) return [];
        const info = unlessUnreadable(() => Deno.statSync(path));
        if (!info?.isFile) continue;
        const file = { harness, path, size: info.size, modifiedAt: info.mtime?.getTime() ?? 0 };
        const known = knownStamp(path);
        if (known === stampOf(file)) continue;
        const createdAt = Math.min(info.birthtime?.getTime() || Infinity, file.modifiedAt);
        changed.push({ ...file, createdAt, progress: known === undefined ? undefined : this.#progressOf(path) });
      }
    }
    return changed.sort((a, b) => a.createdAt - b.createdAt);
  }

  #progressOf(path: string): ChangedFile["progress"] {
    const query = "SELECT progress FROM files WHERE path = ?";
    const row = this.#ledger.file.read((sql) => sql.get<{ progress: string }>(query, path));
    return row && JSON.parse(row.progress);
  }

  #stamps(needsAll: boolean): (path: string) => string | undefined {
    const { file } = this.#ledger;
    if (!needsAll) {
      return (path) =>
        file.read((sql) => sql.get<{ stamp: string }>("SELECT stamp FROM files WHERE path = ?", path))?.stamp;
    }
    const query = "SELECT json_group_array(json_array(path, stamp)) AS pairs FROM files";
    const stamps = new Map<string, string>(JSON.parse(file.read((sql) => sql.get<{ pairs: string }>(query))!.pairs));
    return (path) => stamps.get(path);
  }
}

function saveReadings(sql: Sql, writer: EntryWriter, readings: Reading[]): void {
  const touched = new Set<number>();
  for (const { file, requests, totals, plan, progress, isTorn, isDone } of readings) {
    // A file that is read only in part gets no stamp, so that it counts as changed.
    const stamp = isDone ? stampOf(file) : "";
    const damaged = progress.damaged + Number(isTorn);
    sql.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", file.path, stamp, damaged, JSON.stringify(progress));
    if (plan) savePlan(sql, file.harness, plan);
    const { nativeId, folder, title, delegationId, agentType, isFork } = progress.memo;
    const named = { harness: file.harness, nativeId: textOr(nativeId) || file.path };
    if (requests.length === 0 && !totals && !title || writer.isReportedElsewhere(named)) continue;

    const conversation = writer.conversation({
      ...named,
      project: textOr(folder),
      title: textOr(title)?.trim().slice(0, TITLE_CHARACTERS).toWellFormed().replace(/\s+/g, " "),
    });
    if (isFork && !delegationId) writer.markAsFork(conversation);
    for (const { id, at, modelId, thinkingLevel, usage, longCacheWriteTokens, isCopy } of requests) {
      writer.add(conversation, {
        id,
        at,
        modelId,
        thinkingLevel,
        usage,
        longCacheWriteTokens,
        delegationId: textOr(delegationId),
        agentType: textOr(agentType),
        source: isCopy ? Source.copy : Source.file,
      });
    }
    // A file does not say when its totals were taken, but they hold nothing from after its last change.
    const takenAt = totals && Math.max(totals.at, file.modifiedAt);
    if (totals) saveTotals(sql, conversation, { byModel: totals.byModel, readAt: takenAt!, spentAt: totals.at }, false);
    touched.add(conversation);
  }
  for (const conversation of touched) settleSideCalls(sql, writer, conversation);
}
