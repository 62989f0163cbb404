import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { DatabaseSync, StatementSync } from "node:sqlite";
import { openDatabase } from "../store/database.ts";
import { type Query, snippetOf } from "./search_text.ts";

// The trigram table holds no positions, which keeps it small: it only names the chunks that are worth reading.
const MIGRATIONS = [
  `CREATE TABLE sessions (
    id TEXT PRIMARY KEY, title TEXT NOT NULL, size INTEGER NOT NULL, modifiedAt INTEGER NOT NULL,
    readTo INTEGER NOT NULL, lastBytes TEXT NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE chunks (id INTEGER PRIMARY KEY, session TEXT NOT NULL, text TEXT NOT NULL);
  CREATE INDEX chunks_by_session ON chunks (session);
  CREATE VIRTUAL TABLE trigrams USING fts5 (
    text, tokenize = trigram, detail = none, content = chunks, content_rowid = id, columnsize = 0
  );
  CREATE TRIGGER chunk_added AFTER INSERT ON chunks BEGIN
    INSERT INTO trigrams (rowid, text) VALUES (new.id, new.text);
  END;
  CREATE TRIGGER chunk_removed AFTER DELETE ON chunks BEGIN
    INSERT INTO trigrams (trigrams, rowid, text) VALUES ('delete', old.id, old.text);
  END`,
];

const MAX_TRIGRAMS = 32;

/** How far a transcript has been indexed. */
export interface IndexedSession {
  id: string;
  title: string;
  /** The file's size once it has been read to its end, and 0 until then. */
  size: number;
  modifiedAt: number;
  readTo: number;
  /** A sample of the bytes before `readTo`, which shows whether the file was only appended to. */
  lastBytes: string;
}

/** The searchable text of a project's sessions, in an SQLite file that can be rebuilt and that hosts can share. */
export class SearchIndex {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.#database = openDatabase(path, MIGRATIONS);
    // Waiting for the disk would stall the host, and what a power cut damages is rebuilt.
    this.#database.exec("PRAGMA synchronous = OFF");
  }

  sessions(): Map<string, Pick<IndexedSession, "title" | "size" | "modifiedAt">> {
    const rows = this.#sql("SELECT id, title, size, modifiedAt FROM sessions").all() as unknown as IndexedSession[];
    return new Map(rows.map((row) => [row.id, row]));
  }

  session(id: string): IndexedSession | undefined {
    return this.#sql("SELECT * FROM sessions WHERE id = ?").get(id) as IndexedSession | undefined;
  }

  /** Adds the text that was read from `readFrom` on, unless another host got there first. */
  append(session: IndexedSession, readFrom: number, text: string): void {
    this.#transaction(() => {
      if ((this.session(session.id)?.readTo ?? 0) !== readFrom) return;
      if (text) this.#sql("INSERT INTO chunks (session, text) VALUES (?, ?)").run(session.id, text);
      this.#sql("REPLACE INTO sessions VALUES (:id, :title, :size, :modifiedAt, :readTo, :lastBytes)")
        .run({ ...session });
    });
  }

  /** Removes one chunk of a session, and says whether more are left. */
  removeSome(id: string): boolean {
    return this.#transaction(() => {
      const sql = "DELETE FROM chunks WHERE id = (SELECT max(id) FROM chunks WHERE session = ?)";
      const hasMore = this.#sql(sql).run(id).changes > 0;
      // Marked as matching no file, in case the host ends half way.
      const rest = hasMore ? "UPDATE sessions SET size = 0, lastBytes = '-'" : "DELETE FROM sessions";
      this.#sql(`${rest} WHERE id = ?`).run(id);
      return hasMore;
    });
  }

  /** By session, the chunks that may hold the query. For one of under three characters that is all of them. */
  candidates({ text }: Query): Map<string, number[]> {
    const characters = [...text];
    const trigrams = new Set(characters.slice(2).map((_, at) => characters.slice(at, at + 3).join("")));
    const terms = [...trigrams].slice(0, MAX_TRIGRAMS).map((trigram) => `"${trigram.replaceAll('"', '""')}"`);
    const select = (filter: string): StatementSync =>
      this.#sql(`SELECT session, json_group_array(id) AS ids FROM chunks ${filter} GROUP BY session`);
    const rows = terms.length === 0
      ? select("").all()
      : select("WHERE id IN (SELECT rowid FROM trigrams (?))").all(terms.join(" "));
    return new Map(rows.map(({ session, ids }) => [session as string, JSON.parse(ids as string)]));
  }

  snippet(chunkId: number, query: Query): string | undefined {
    return snippetOf(this.#sql("SELECT text FROM chunks WHERE id = ?").get(chunkId)?.text as string ?? "", query);
  }

  close(): void {
    this.#database.close();
  }

  #sql(sql: string): StatementSync {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#database.prepare(sql));
    return this.#statements.get(sql)!;
  }

  #transaction<Result>(action: () => Result): Result {
    this.#database.exec("BEGIN IMMEDIATE");
    try {
      const result = action();
      this.#database.exec("COMMIT");
      return result;
    } finally {
      if (this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }
}
