import type { ModelRequest } from "../harnesses/harness.ts";
import type { Usage } from "../protocol/delegation.ts";
import { type Problem, toProblem } from "../protocol/problem.ts";
import type { Settings } from "../protocol/settings.ts";
import type { Figures, Plan, Rates } from "../protocol/usage.ts";
import { sumFigures } from "../rules/figures.ts";
import { startOfDay } from "./days.ts";
import { type Conversation, EntryWriter } from "./entries.ts";
import { LedgerFile, type Sql } from "./ledger_file.ts";
import { ListPrices } from "./list_prices.ts";
import { Pricing, saveRates } from "./pricing.ts";
import { Source } from "./schema.ts";
import { type Part, readParts, type Scope } from "./sums.ts";
import { saveTotals, settleSideCalls } from "./totals.ts";

const RETRY_MS = 2000;

export interface Spent extends Figures {
  /** The models whose tokens have no price, and so are not in `costUsd`. */
  unpricedModels: string[];
}

/** What this process has just written. With no session, any sum may have changed. */
export interface LedgerChange {
  sessionId?: string;
  delegationId?: string;
}

export interface LedgerOptions {
  dataDir: string;
  prices(): Settings["prices"];
  /** Told of trouble, and with nothing once all is saved again. */
  report(problem: Problem | undefined): void;
}

type Write = (sql: Sql, writer: EntryWriter) => void;

export function spentIn(parts: Part[]): Spent {
  const unpriced = parts.filter(({ unpricedTokens }) => unpricedTokens > 0).map(({ modelId }) => modelId);
  return { ...sumFigures(parts), unpricedModels: [...new Set(unpriced)] };
}

/**
 * One entry for each model request, from all hosts on a data folder. Every question is answered at once from the file,
 * so it holds what other hosts have written; what a terminal has spent is there once the `Indexer` has caught up.
 */
export class Ledger {
  readonly file: LedgerFile;
  readonly #options: LedgerOptions;
  readonly #listeners = new Set<(change: LedgerChange) => void>();
  /** What has happened but could not be written, as on a full disk. It is tried again until it is. */
  readonly #unsaved: Write[] = [];
  #retry?: ReturnType<typeof setTimeout>;
  #list?: ListPrices;
  #listLoaded?: Promise<ListPrices>;
  #isClosed = false;

  constructor(options: LedgerOptions) {
    this.#options = options;
    this.file = new LedgerFile(options.dataDir, options.report);
  }

  parts(scope: Scope, options?: { byTime: boolean }): Part[] {
    return this.file.read((sql) => readParts(sql, this.#pricing(sql), scope, options));
  }

  /** With its subagents and children. */
  ofSession(sessionId: string): Spent {
    return spentIn(this.parts({ sessionId }));
  }

  /** A subagent's own requests, or all that were made in a child's process. */
  ofDelegate(sessionId: string, id: string): Spent {
    return spentIn(this.parts({ sessionId }).filter((part) => part.delegationId === id || part.childId === id));
  }

  /** Since local midnight, in all projects. */
  today(): Spent {
    return spentIn(this.parts({ since: startOfDay(Date.now()) }));
  }

  /** What a model's next request would be priced at. A list price is known only after `loadListPrices`, or if used before. */
  rates(modelId: string): Rates | undefined {
    return this.file.read((sql) => this.#pricing(sql).rates(modelId)) ?? this.#list?.rates(modelId);
  }

  /** The same for several models, leaving out those with no price. */
  ratesOf(modelIds: string[]): Record<string, Rates> {
    const all = [...new Set(modelIds)].map((modelId) => [modelId, this.rates(modelId)] as const);
    return Object.fromEntries(all.flatMap(([modelId, rates]) => rates ? [[modelId, rates]] : []));
  }

  /** A session's name, from the last of its own conversations that has one. */
  titleOf(sessionId: string): string {
    const query = `SELECT title FROM conversations WHERE session = ? AND child = '' AND title != '' ORDER BY id DESC`;
    return this.file.read((sql) => sql.get<{ title: string }>(query, sessionId))?.title ?? "";
  }

  lastRequestAt(sessionId: string): number {
    const query = `SELECT max(last_at) AS at FROM conversations JOIN series ON conversation = conversations.id
      WHERE session = ?`;
    return this.file.read((sql) => sql.get<{ at: number | null }>(query, sessionId))?.at ?? 0;
  }

  /** When a session made its first request of its own. Zero where only its totals are known. */
  firstRequestAt(sessionId: string): number | undefined {
    const query = `SELECT min(iif(source = ${Source.sideCalls}, NULL, at)) AS at, count(*) AS count
      FROM conversations JOIN series ON conversation = conversations.id JOIN entries ON series = series.id
      WHERE session = ? AND source != ${Source.copy}`;
    const { at, count } = this.file.read((sql) => sql.get<{ at: number | null; count: number }>(query, sessionId))!;
    return count > 0 ? at ?? 0 : undefined;
  }

  damagedLines(): number {
    return this.file.read((sql) => sql.get<{ count: number }>("SELECT total(damaged) AS count FROM files"))!.count;
  }

  /** By harness. A subscription that has not been heard of for a month is taken to have ended. */
  plans(): Record<string, Plan> {
    const query = "SELECT harness, plan FROM plans WHERE at >= ?";
    const rows = this.file.read((sql) =>
      sql.all<{ harness: string; plan: string }>(query, startOfDay(Date.now(), -31))
    );
    return Object.fromEntries(rows.map(({ harness, plan }) => [harness, JSON.parse(plan)]));
  }

  /** Calls the listener straight after each write of this process. Returns what ends that. */
  onChange(listener: (change: LedgerChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Until this resolves, a model that has only a list price reads as unpriced. A first such request starts it. */
  loadListPrices(): Promise<ListPrices> {
    return this.#listLoaded ??= ListPrices.load().then((list) => {
      this.#list = list;
      this.#keep({}, (_sql, writer) => writer.fillInListPrices());
      return list;
    });
  }

  /** Notes a request as it is heard. */
  record(conversation: Conversation, request: ModelRequest & { agentType?: string }): void {
    const entry = { ...request, at: Date.now(), source: Source.live };
    const { sessionId, childId } = conversation.owner ?? {};
    this.#keep({ sessionId, delegationId: request.delegationId ?? childId }, (sql, writer) => {
      writer.add(writer.conversation(conversation), entry);
      if (!this.#pricing(sql).hasBetterThanList(request.modelId)) void this.loadListPrices();
    });
  }

  /**
   * Notes a harness's running totals.
   * @param isQuiet Whether none of its requests is under way.
   */
  recordTotals(conversation: Conversation, byModel: Record<string, Usage>, { isQuiet }: { isQuiet: boolean }): void {
    const now = Date.now();
    const { sessionId, childId } = conversation.owner ?? {};
    this.#keep({ sessionId, delegationId: childId }, (sql, writer) => {
      const number = writer.conversation(conversation);
      saveTotals(sql, number, { byModel, readAt: now, spentAt: now }, true);
      settleSideCalls(sql, writer, number, isQuiet);
    });
  }

  /** Notes whose a conversation is and what it is called, which holds for its requests in files too. */
  claim(conversation: Conversation): void {
    this.#keep({ sessionId: conversation.owner?.sessionId }, (_sql, writer) => writer.conversation(conversation));
  }

  /** Notes what a catalog says that its models cost, and resolves once the list has been asked about the others. */
  async stateRates(models: [modelId: string, Rates | undefined][]): Promise<void> {
    this.#keep({}, (sql) => models.forEach(([modelId, rates]) => rates && saveRates(sql, modelId, "stated", rates)));
    const isNew = (sql: Sql): boolean => models.some(([modelId]) => this.#pricing(sql).needsList(modelId));
    if (this.#isClosed || !this.#listLoaded && !this.file.read(isNew)) return;
    const list = await this.loadListPrices();
    this.#keep({}, (sql) => models.forEach(([modelId]) => saveRates(sql, modelId, "listed", list.rates(modelId))));
  }

  /** Takes in the totals that a session's record held before there was a ledger. Its transcript says what they cover. */
  adoptTotals(conversation: Conversation, byModel: Record<string, Usage>, spentAt: number): void {
    const readAt = Date.now();
    this.#keep({ sessionId: conversation.owner?.sessionId }, (sql, writer) => {
      const number = writer.conversation(conversation);
      saveTotals(sql, number, { byModel, readAt, spentAt }, false);
      settleSideCalls(sql, writer, number);
    });
  }

  notePlan(harness: string, plan: Plan): void {
    this.#keep({}, (sql) => savePlan(sql, harness, plan));
  }

  /**
   * Writes all or nothing, and tells the listeners.
   * @throws {DockError} If it cannot be saved.
   */
  write(change: LedgerChange, write: Write): void {
    this.#write([write]);
    this.changed(change);
  }

  /** Tells the listeners, as when a price has changed. */
  changed(change: LedgerChange): void {
    for (const listener of this.#listeners) listener(change);
  }

  close(): void {
    if (this.#unsaved.length > 0) this.#flush({});
    this.#isClosed = true;
    clearTimeout(this.#retry);
    this.file.close();
  }

  #pricing(sql: Sql): Pricing {
    return new Pricing(sql, this.#options.prices());
  }

  #write(writes: Write[]): void {
    this.file.write((sql) => {
      const writer = new EntryWriter(sql, this.#list);
      for (const write of writes) write(sql, writer);
      writer.finish();
    });
  }

  /** For what has happened whether or not it can be saved now: a failure is shown to the user rather than thrown. */
  #keep(change: LedgerChange, write: Write): void {
    if (this.#isClosed) return;
    this.#unsaved.push(write);
    this.#flush(change);
  }

  #flush(change: LedgerChange): void {
    const wasFailing = this.#retry !== undefined;
    clearTimeout(this.#retry);
    try {
      this.#write(this.#unsaved);
    } catch (error) {
      this.#retry = setTimeout(() => this.#flush({}), RETRY_MS);
      return wasFailing ? undefined : this.#options.report(toProblem(error));
    }
    this.#unsaved.length = 0;
    this.#retry = undefined;
    if (wasFailing) this.#options.report(undefined);
    this.changed(wasFailing ? {} : change);
  }
}

export function savePlan(sql: Sql, harness: string, plan: Plan): void {
  sql.run(
    "INSERT INTO plans VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at, plan = excluded.plan WHERE excluded.at >= at",
    harness,
    plan.at,
    JSON.stringify(plan),
  );
}
