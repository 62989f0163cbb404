import { totalTokens } from "../protocol/delegation.ts";
import type { Figures } from "../protocol/usage.ts";
import type { Sql } from "./ledger_file.ts";
import type { Priceable, Pricing } from "./pricing.ts";
import { SLOT_MS, slotOf, Source } from "./schema.ts";

/** Which entries. With nothing set, all of them. */
export interface Scope {
  /** With its subagents and children, and without what a fork only copied. */
  sessionId?: string;
  project?: string;
  /** Milliseconds since the epoch; `until` is left out. */
  since?: number;
  until?: number;
}

/** What one agent spent on one model. */
export interface Part extends Figures {
  harness: string;
  project: string;
  sessionId: string;
  /** Empty for the session's own agent. */
  delegationId: string;
  /** The child in whose process it was spent, if any. */
  childId: string;
  /** `main` for the session's own agent. */
  agentType: string;
  modelId: string;
  /** The start of its quarter of an hour, where parts were asked for by time. */
  at: number;
}

const END_OF_TIME = 8.64e15;

const AGENT_TYPE = `CASE WHEN agent_type != '' THEN agent_type WHEN delegation != '' THEN 'subagent'
  WHEN child != '' THEN 'child' ELSE 'main' END`;

/** The parts in a scope, priced. */
export function readParts(sql: Sql, pricing: Pricing, scope: Scope, { byTime = false } = {}): Part[] {
  const { sessionId, project, since = 0, until = END_OF_TIME } = scope;
  const owner = sessionId ?? project?.normalize();
  const ofOwner = owner === undefined ? "" : `AND ${sessionId === undefined ? "project" : "session"} = ?5`;
  const isBySlots = since % SLOT_MS === 0 && until % SLOT_MS === 0;
  const conditions = [
    `series IN (
      SELECT series.id FROM series JOIN conversations ON conversations.id = conversation WHERE last_at >= ?1 ${ofOwner}
    )`,
    "slot BETWEEN ?3 AND ?4",
    !isBySlots && "at >= ?1 AND at < ?2",
    sessionId !== undefined && (isBySlots ? "NOT is_copy" : `source != ${Source.copy}`),
  ];
  // One text for all rows crosses into JavaScript several times faster than their cells would.
  const { rows } = sql.get<{ rows: string }>(
    `SELECT json_group_array(json_array(
      conversation, model, basis, harness, project, session, iif(delegation = '', child, delegation), child,
      ${AGENT_TYPE}, slot, input, cache_read, cache_write, output, usd
    )) AS rows
    FROM (
      SELECT series, slot, total(input) AS input, total(cache_read) AS cache_read, total(cache_write) AS cache_write,
        total(output) AS output, total(usd) AS usd
      FROM ${isBySlots ? "sums" : "entries"} WHERE ${conditions.filter(Boolean).join(" AND ")}
      GROUP BY series ${byTime ? ", slot" : ""}
    ) JOIN series ON series.id = series JOIN conversations ON conversations.id = conversation`,
    ...[since, until, slotOf(since), slotOf(until - 1), ...owner === undefined ? [] : [owner]],
  )!;
  // deno-lint-ignore no-explicit-any
  return JSON.parse(rows).map((row: any[]) => {
    const part: Part & Priceable = {
      conversation: row[0],
      modelId: row[1],
      basis: row[2],
      harness: row[3],
      project: row[4],
      sessionId: row[5],
      delegationId: row[6],
      childId: row[7],
      agentType: row[8],
      at: row[9] * SLOT_MS,
      inputTokens: row[10],
      cacheReadTokens: row[11],
      cacheWriteTokens: row[12],
      outputTokens: row[13],
      usd: row[14],
      costUsd: 0,
      unpricedTokens: 0,
    };
    const cost = pricing.cost(part);
    if (cost === undefined) part.unpricedTokens = totalTokens(part);
    else part.costUsd = cost;
    return part;
  });
}
