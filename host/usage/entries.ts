import type { StoredRequest } from "../harnesses/usage_log.ts";
import { totalTokens, type Usage } from "../protocol/delegation.ts";
import type { HarnessId } from "../protocol/models.ts";
import type { Sql } from "./ledger_file.ts";
import type { ListPrices } from "./list_prices.ts";
import { saveRates } from "./pricing.ts";
import { type Basis, keyOf, slotOf, Source, TOKEN_SUMS } from "./schema.ts";

/** One conversation of a harness, and what is known of whose it is. */
export interface Conversation {
  harness: HarnessId;
  nativeId: string;
  project?: string;
  title?: string;
  /** Set where a host runs it, as a session's segment or as one of its children. A file's word never changes that. */
  owner?: { sessionId: string; childId?: string };
}

export interface Entry extends Omit<StoredRequest, "isCopy"> {
  source: Source;
  /** Empty for the conversation's own agent. */
  delegationId?: string;
  agentType?: string;
}

type Known = Usage & {
  series: number;
  conversation: number;
  delegation: string;
  at: number;
  source: Source;
  usd: number | null;
};

const KNOWN_ENTRY = `SELECT series, conversation, delegation, at, source, input AS inputTokens, output AS outputTokens,
    cache_read AS cacheReadTokens, cache_write AS cacheWriteTokens, usd
  FROM entries JOIN series ON series.id = series WHERE entries.id = ?`;
const FIND_SERIES = `SELECT id FROM series
  WHERE conversation = ? AND delegation = ? AND agent_type = ? AND model = ? AND level = ? AND basis = ?`;
const ADD_SERIES = "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)";
const IN_SLOTS = "WHERE series = ? AND slot BETWEEN ? AND ?";
const ADD_UP = `INSERT INTO sums SELECT series, slot, source = ${Source.copy} AS is_copy,
  total(input), total(cache_read), total(cache_write), total(output), total(usd) FROM entries ${IN_SLOTS} GROUP BY slot, is_copy`;
const VALUES = "INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
const [INSERT_NEW, REPLACE] = [`INSERT OR IGNORE ${VALUES}`, `INSERT OR REPLACE ${VALUES}`];

/** A reply is reported again as it grows, and may be seen in either order. */
function isFuller(usage: Usage, than: Usage): boolean {
  return (usage.outputTokens - than.outputTokens || totalTokens(usage) - totalTokens(than)) > 0;
}

/** Writes entries, within one transaction. */
export class EntryWriter {
  readonly #sql: Sql;
  readonly #list?: ListPrices;
  #series?: { id: number; names: (string | number)[] };
  /** By series, the times between which its entries have changed. */
  readonly #changed = new Map<number, { from: number; to: number }>();
  readonly #listedModels = new Set<string>();

  /** @param list Without it, entries get their list price from a later `fillInListPrices`. */
  constructor(sql: Sql, list?: ListPrices) {
    this.#sql = sql;
    this.#list = list;
  }

  /** Notes what is known of a conversation, and gives its number. */
  conversation({ harness, nativeId, project = "", title = "", owner }: Conversation): number {
    const values = [harness, nativeId, owner?.sessionId ?? nativeId, owner?.childId ?? "", project.normalize(), title];
    const known = this.#sql.get<{ id: number }>(
      "SELECT id FROM conversations WHERE harness = ? AND native_id = ?",
      harness,
      nativeId,
    );
    if (!known) return this.#sql.insert("INSERT INTO conversations VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", ...values);
    const change = owner ? "session = ?3, child = ?4, project = ?5" : "project = iif(project = '', ?5, project)";
    this.#sql.run(
      `UPDATE conversations SET ${change}, title = iif(?6 = '', title, ?6) WHERE harness = ?1 AND native_id = ?2`,
      ...values,
    );
    return known.id;
  }

  /** From now on, the conversation's totals are taken to begin with what another had spent. */
  markAsFork(conversation: number): void {
    if (this.#sql.run("UPDATE conversations SET is_fork = 1 WHERE id = ? AND NOT is_fork", conversation)) {
      this.#sql.run("UPDATE totals SET start = NULL WHERE conversation = ?", conversation);
    }
  }

  /** Adds an entry or, where its id is known, keeps the fuller count under the better source. */
  add(conversation: number, entry: Entry): void {
    const cost = this.#costOf(entry);
    const series = this.#seriesOf(conversation, entry, cost.basis);
    if (this.#put(INSERT_NEW, series, entry, cost.usd)) return;

    const known = this.#sql.get<Known>(KNOWN_ENTRY, keyOf(entry.id))!;
    const isSameConversation = known.conversation === conversation;
    // A subagent that is a fork begins with a copy of its parent's reply.
    const isSameAgent = isSameConversation && known.delegation === (entry.delegationId ?? "");
    const takesOver = entry.source > known.source || entry.source === known.source && isSameAgent;
    if (!isSameConversation) this.markAsFork(takesOver ? known.conversation : conversation);
    const grows = isFuller(entry.usage, known);
    // A copy may bear the time of its copying, and a host hears of a request only after its CLI.
    const isCopy = [known.source, entry.source].map((source) => source === Source.copy);
    const at = isCopy[0] === isCopy[1] ? Math.min(known.at, entry.at) : isCopy[0] ? entry.at : known.at;
    const moves = takesOver && (series !== known.series || entry.source !== known.source);
    if (!grows && !moves && at === known.at) return;
    this.#noteChange(known.series, known.at);
    const merged = { ...entry, at, usage: grows ? entry.usage : { ...known, costUsd: entry.usage.costUsd } };
    const usd = grows || moves ? this.#costOf(merged).usd ?? known.usd : known.usd;
    if (moves) this.#put(REPLACE, this.#seriesOf(conversation, merged, cost.basis), merged, usd);
    else this.#put(REPLACE, known.series, { ...merged, source: known.source }, usd);
  }

  removeSideCalls(conversation: number, modelId: string): void {
    const removed = this.#sql.all<{ series: number; at: number }>(
      `DELETE FROM entries WHERE source = ${Source.sideCalls}
        AND series IN (SELECT id FROM series WHERE conversation = ? AND model = ?) RETURNING series, at`,
      conversation,
      modelId,
    );
    for (const { series, at } of removed) this.#noteChange(series, at);
  }

  /** Whether an ACP agent runs this conversation in another harness's CLI, and reports its requests under other ids. */
  isReportedElsewhere({ harness, nativeId }: Conversation): boolean {
    const query = `SELECT 1 FROM conversations JOIN series ON conversation = conversations.id
      WHERE native_id = ? AND harness != ? LIMIT 1`;
    return this.#sql.get(query, nativeId, harness) !== undefined;
  }

  /** Prices what was written before the list had loaded, or before it knew the model. Says whether there was any. */
  fillInListPrices(): boolean {
    const list = this.#list!;
    const unlisted = this.#sql.all<{ model: string }>("SELECT DISTINCT model FROM series WHERE basis = ''");
    const models = unlisted.map(({ model }) => model).filter((model) => list.rates(model));
    for (const modelId of models) {
      const entries = this.#sql.all<Usage & { id: number; series: number; at: number }>(
        `SELECT entries.id, series, at, ${TOKEN_SUMS} FROM series JOIN entries ON series = series.id
        WHERE basis = '' AND model = ? GROUP BY entries.id`,
        modelId,
      );
      for (const { id, series, at, ...usage } of entries) {
        this.#noteChange(series, at);
        this.#sql.run("UPDATE entries SET usd = ? WHERE id = ?", this.#costOf({ modelId, at, usage }).usd, id);
      }
      this.#sql.run("UPDATE series SET basis = 'listed' WHERE basis = '' AND model = ?", modelId);
    }
    return models.length > 0;
  }

  /** To be called last. */
  finish(): void {
    for (const [series, { from, to }] of this.#changed) {
      this.#sql.run(`DELETE FROM sums ${IN_SLOTS}`, series, slotOf(from), slotOf(to));
      this.#sql.run(ADD_UP, series, slotOf(from), slotOf(to));
      this.#sql.run("UPDATE series SET last_at = ?1 WHERE id = ?2 AND last_at < ?1", to, series);
    }
    for (const modelId of this.#listedModels) {
      const rates = this.#list!.rates(modelId);
      if (rates) saveRates(this.#sql, modelId, "listed", rates);
    }
  }

  #costOf(entry: Omit<StoredRequest, "id">): { basis: Basis; usd: number | null } {
    // A harness says 0 for a model that it has no price for.
    if (entry.usage.costUsd) return { basis: "reported", usd: entry.usage.costUsd };
    const usd = this.#list?.cost(entry);
    if (usd === undefined) return { basis: "", usd: null };
    this.#listedModels.add(entry.modelId);
    return { basis: "listed", usd };
  }

  #put(statement: string, series: number, { id, at, source, usage }: Entry, usd: number | null): boolean {
    const { inputTokens: input, cacheReadTokens: read, cacheWriteTokens: write, outputTokens: output } = usage;
    const slot = slotOf(at);
    const count = this.#sql.run(statement, series, slot, keyOf(id), at, source, input, read, write, output, usd);
    if (count > 0) this.#noteChange(series, at);
    return count > 0;
  }

  #seriesOf(conversation: number, entry: Entry, basis: Basis): number {
    const { delegationId = "", agentType = "", modelId, thinkingLevel = "" } = entry;
    const names = [conversation, delegationId, agentType, modelId, thinkingLevel, basis];
    // Requests come in long runs of one series.
    if (!this.#series || names.some((name, index) => name !== this.#series!.names[index])) {
      const id = this.#sql.get<{ id: number }>(FIND_SERIES, ...names)?.id ?? this.#sql.insert(ADD_SERIES, ...names);
      this.#series = { id, names };
    }
    return this.#series.id;
  }

  #noteChange(series: number, at: number): void {
    const span = this.#changed.get(series);
    if (!span) this.#changed.set(series, { from: at, to: at });
    else if (at < span.from) span.from = at;
    else if (at > span.to) span.to = at;
  }
}
