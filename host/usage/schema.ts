/** Every time zone's midnight falls on a quarter of an hour, so sums by slot add up to local days anywhere. */
export const SLOT_MS = 15 * 60_000;

export const slotOf = (at: number): number => Math.floor(at / SLOT_MS);

/**
 * A request's id as 53 bits, which halves the file and its index. The chance that any two of a million requests meet
 * is 1 in 18,000. Stored entries depend on it, so it can never change.
 */
export function keyOf(id: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < id.length; index++) {
    low = Math.imul(low ^ low >>> 15 ^ id.charCodeAt(index), 0x85ebca6b);
    high = Math.imul(high ^ high >>> 13 ^ low, 0xc2b2ae35);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Where an entry was learnt. Of two with one id, the higher says whose it is. */
export const Source = {
  /** A row that a fork copied from the conversation that made the request. */
  copy: 0,
  file: 1,
  live: 2,
  /** What the harness's totals hold beyond its requests, such as compaction. */
  sideCalls: 3,
} as const;
export type Source = (typeof Source)[keyof typeof Source];

/** What `entries.usd` is: the harness's figure for that request, the list price of its day, or nothing. */
export type Basis = "reported" | "listed" | "";

export const TOKEN_SUMS = `total(input) AS inputTokens, total(cache_read) AS cacheReadTokens,
  total(cache_write) AS cacheWriteTokens, total(output) AS outputTokens`;

/**
 * A series is the requests of one agent on one model and level. `sums` is its entries added up by slot, which every
 * write keeps in step, so that a question takes time by the hours worked rather than by the requests made.
 */
export const MIGRATIONS = [
  `CREATE TABLE conversations (
    id INTEGER PRIMARY KEY, harness TEXT NOT NULL, native_id TEXT NOT NULL,
    session TEXT NOT NULL, child TEXT NOT NULL DEFAULT '', project TEXT NOT NULL, title TEXT NOT NULL,
    is_fork INTEGER NOT NULL DEFAULT 0,
    UNIQUE (native_id, harness)
  );
  CREATE INDEX conversations_by_session ON conversations (session);
  CREATE TABLE series (
    id INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, delegation TEXT NOT NULL, agent_type TEXT NOT NULL,
    model TEXT NOT NULL, level TEXT NOT NULL, basis TEXT NOT NULL, last_at INTEGER NOT NULL
  );
  CREATE INDEX series_by_conversation ON series (conversation, delegation);
  CREATE TABLE entries (
    series INTEGER NOT NULL, slot INTEGER NOT NULL, id INTEGER NOT NULL, at INTEGER NOT NULL, source INTEGER NOT NULL,
    input INTEGER NOT NULL, cache_read INTEGER NOT NULL, cache_write INTEGER NOT NULL, output INTEGER NOT NULL,
    usd REAL,
    PRIMARY KEY (series, slot, id)
  ) WITHOUT ROWID;
  CREATE UNIQUE INDEX entries_by_id ON entries (id);
  CREATE TABLE sums (
    series INTEGER NOT NULL, slot INTEGER NOT NULL, is_copy INTEGER NOT NULL,
    input INTEGER NOT NULL, cache_read INTEGER NOT NULL, cache_write INTEGER NOT NULL, output INTEGER NOT NULL, usd REAL,
    PRIMARY KEY (series, slot, is_copy)
  ) WITHOUT ROWID;
  CREATE TABLE totals (
    conversation INTEGER NOT NULL, model TEXT NOT NULL, read_at INTEGER NOT NULL, spent_at INTEGER NOT NULL,
    input INTEGER NOT NULL, cache_read INTEGER NOT NULL, cache_write INTEGER NOT NULL, output INTEGER NOT NULL,
    usd REAL, start TEXT,
    PRIMARY KEY (conversation, model)
  ) WITHOUT ROWID;
  CREATE INDEX totals_by_model ON totals (model, spent_at);
  CREATE TABLE rates (
    model TEXT NOT NULL, origin TEXT NOT NULL, rates TEXT NOT NULL, PRIMARY KEY (model, origin)
  ) WITHOUT ROWID;
  CREATE TABLE plans (harness TEXT PRIMARY KEY, at INTEGER NOT NULL, plan TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE files (
    path TEXT PRIMARY KEY, stamp TEXT NOT NULL, damaged INTEGER NOT NULL, progress TEXT NOT NULL
  )`,
];
