/**
 * A harness's running totals serve twice: their cost prices the conversation's requests (see `Pricing`), and the tokens
 * that they hold beyond those requests are its side calls, such as compaction, which no reply accounts for.
 */
import { totalTokens, type Usage } from "../protocol/delegation.ts";
import type { EntryWriter } from "./entries.ts";
import type { Sql } from "./ledger_file.ts";
import { Source, TOKEN_SUMS } from "./schema.ts";

export interface Totals {
  byModel: Record<string, Usage>;
  /** No request that began later is in them. */
  readAt: number;
  /** The time that their side calls are put down to. */
  spentAt: number;
}

type Reading = Usage & { model: string; readAt: number; spentAt: number; start: string | null; isFork: number };

const KINDS = ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"] as const;
type Kind = (typeof KINDS)[number];

const byKind = (count: (kind: Kind) => number): Usage =>
  Object.fromEntries(KINDS.map((kind) => [kind, count(kind)])) as Record<Kind, number>;

/** @param isLive A live reading replaces any other, since a process that was killed starts again from less. */
export function saveTotals(
  sql: Sql,
  conversation: number,
  { byModel, readAt, spentAt }: Totals,
  isLive: boolean,
): void {
  for (const [model, usage] of Object.entries(byModel)) {
    if (totalTokens(usage) === 0) continue;
    sql.run(
      `INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) ON CONFLICT DO UPDATE SET
        read_at = excluded.read_at, spent_at = excluded.spent_at, usd = excluded.usd, input = excluded.input,
        cache_read = excluded.cache_read, cache_write = excluded.cache_write, output = excluded.output
      WHERE ? OR excluded.read_at > read_at AND excluded.output > output`,
      ...[conversation, model, readAt, spentAt],
      ...KINDS.map((kind) => usage[kind]),
      ...[usage.costUsd ?? null, Number(isLive)],
    );
  }
}

/**
 * Brings a conversation's side calls in line with its totals and its requests. Where in doubt it counts too few.
 * @param isQuiet Whether no request is under way, so that the totals can be taken to have caught up.
 */
export function settleSideCalls(sql: Sql, writer: EntryWriter, conversation: number, isQuiet = false): void {
  if (!sql.get("SELECT 1 FROM totals WHERE conversation = ? LIMIT 1", conversation)) return;
  const readings = sql.all<Reading>(
    `SELECT model, read_at AS readAt, spent_at AS spentAt, start, is_fork AS isFork, ${TOKEN_SUMS}
    FROM totals JOIN conversations ON id = conversation WHERE conversation = ? GROUP BY model`,
    conversation,
  );
  const ofConversation = "FROM series JOIN entries ON series = series.id WHERE conversation = ?";
  const sum = (condition: string, ...values: (string | number)[]): Usage =>
    sql.get<Usage>(`SELECT ${TOKEN_SUMS} ${ofConversation} AND ${condition}`, conversation, ...values)!;
  const isRequest = `source NOT IN (${Source.copy}, ${Source.sideCalls})`;
  const isSideCall = `model = ? AND source = ${Source.sideCalls}`;

  for (const reading of readings) {
    const { model, readAt, spentAt } = reading;
    const requests = sum(`${isRequest} AND model = ? AND at <= ?`, model, readAt);
    const counted = sum(isSideCall, model);
    const surplus = byKind((kind) => reading[kind] - requests[kind]);

    // What the totals stood at before this conversation's first request. It is below zero once they have lost some.
    // A fork's may begin with its original's spend, which cannot be output alone.
    const isCarried = reading.isFork && KINDS.some((kind) => kind !== "outputTokens" && surplus[kind] > 0);
    let start: Usage = reading.start
      ? JSON.parse(reading.start)
      : byKind((kind) => isCarried ? Math.max(0, surplus[kind]) : 0);
    if (isQuiet) start = byKind((kind) => Math.min(start[kind], surplus[kind] - counted[kind]));
    sql.run(
      "UPDATE totals SET start = ? WHERE conversation = ? AND model = ?",
      JSON.stringify(start),
      conversation,
      model,
    );

    // Replies may name a model otherwise than the totals do, and must not then count under both names.
    const mayBeRenamed = totalTokens(requests) === 0 &&
      totalTokens(
          sum(`${isRequest} AND model NOT IN (SELECT model FROM totals WHERE totals.conversation = ?)`, conversation),
        ) >=
        totalTokens(reading);
    const wanted = byKind((kind) => mayBeRenamed ? 0 : Math.max(0, surplus[kind] - start[kind]));
    const startsOver = KINDS.some((kind) => wanted[kind] < counted[kind]);
    if (startsOver) writer.removeSideCalls(conversation, model);
    const usage = startsOver ? wanted : byKind((kind) => wanted[kind] - counted[kind]);
    if (totalTokens(usage) === 0) continue;
    writer.add(conversation, { id: crypto.randomUUID(), at: spentAt, modelId: model, usage, source: Source.sideCalls });
  }
}
