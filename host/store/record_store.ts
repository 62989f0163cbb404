import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { DockError, dockError, type Problem, problem } from "../protocol/problem.ts";
import { isDamage, openDatabase, setAside } from "./database.ts";
import { MIGRATIONS, type RecordKind, RECORDS, type Stored } from "./records.ts";

const RETRY_MS = 2000;

type Row = [kind: string, owner: string, key: string, json: string];

const nameOf = (...names: string[]): string => JSON.stringify(names.slice(0, 3));

/**
 * What the harnesses forget, as JSON values named by a kind, an owner (a session id or a project path) and a key. One row
 * for each value lets two hosts share the file without overwriting each other.
 */
export class RecordStore {
  readonly #path: string;
  readonly #report: (problem: Problem | undefined) => void;
  /** What could not be written, as on a full disk. It is read as if it had been, and tried again until it is. */
  readonly #unsaved = new Map<string, Row>();
  #retry?: ReturnType<typeof setTimeout>;
  #database?: DatabaseSync;

  /** @param report Told of trouble, and with nothing once all is saved again. */
  constructor(dataDir: string, report: (problem: Problem | undefined) => void) {
    this.#path = join(dataDir, "agent-dock.db");
    this.#report = report;
  }

  get<Kind extends RecordKind>(kind: Kind, owner: string, key: string): Stored<Kind> | undefined {
    const sql = "SELECT value FROM records WHERE kind = ? AND owner = ? AND key = ?";
    const json = this.#unsaved.get(nameOf(kind, owner, key))?.[3] ??
      this.#use((database) => database.prepare(sql).get(kind, owner, key)?.value);
    return json === undefined ? undefined : this.#parse(kind, json)[0];
  }

  /** In the order in which the keys were first put. */
  list<Kind extends RecordKind>(kind: Kind, owner: string): Stored<Kind>[] {
    const sql = "SELECT key, value FROM records WHERE kind = ? AND owner = ? ORDER BY rowid";
    const rows = new Map(
      this.#use((database) => database.prepare(sql).all(kind, owner)).map(({ key, value }) => [key, value]),
    );
    for (const row of this.#unsaved.values()) if (row[0] === kind && row[1] === owner) rows.set(row[2], row[3]);
    return [...rows.values()].flatMap((json) => this.#parse(kind, json));
  }

  /** In no order, and without reading the values. */
  keys(kind: RecordKind, owner: string): string[] {
    const sql = "SELECT key FROM records WHERE kind = ? AND owner = ?";
    const saved = this.#use((database) => database.prepare(sql).all(kind, owner)).map(({ key }) => String(key));
    const unsaved = this.#unsaved.values().filter((row) => row[0] === kind && row[1] === owner).map((row) => row[2]);
    return [...new Set([...saved, ...unsaved])];
  }

  /** The project's sessions whose records hold a title, by id. The others are not parsed. */
  sessionsBeyondTranscripts(project: string): Map<string, Stored<"session">> {
    const sql = `SELECT owner, value FROM records
      WHERE kind = 'session' AND json_valid(value) AND coalesce(value ->> 'title', value -> 'worktree') IS NOT NULL AND value ->> 'project' = ?`;
    const rows = this.#use((database) => database.prepare(sql).all(project));
    return new Map(
      rows.flatMap(({ owner, value }) => this.#parse("session", value).map((each) => [String(owner), each])),
    );
  }

  /** The last `limit` of those before a place in that order, and the place where they begin unless they are the first. */
  page<Kind extends RecordKind>(
    kind: Kind,
    owner: string,
    { before = Number.MAX_SAFE_INTEGER, limit }: { before?: number; limit: number },
  ): { values: Stored<Kind>[]; before?: number } {
    const sql = `SELECT rowid, value FROM records WHERE rowid IN (
      SELECT rowid FROM records WHERE kind = ? AND owner = ? AND rowid < ? ORDER BY rowid DESC LIMIT ?
    ) ORDER BY rowid`;
    const rows = this.#use((database) => database.prepare(sql).all(kind, owner, before, limit + 1));
    const own = rows.slice(-limit);
    const values = own.flatMap(({ value }) => this.#parse(kind, value));
    return rows.length > limit ? { values, before: Number(own[0]!.rowid) } : { values };
  }

  /** @throws {DockError} If it cannot be saved, as on a full disk. */
  put<Kind extends RecordKind>(kind: Kind, owner: string, key: string, value: Stored<Kind>): void {
    this.#write([kind, owner, key, JSON.stringify(value)]);
    this.#catchUp();
  }

  /** For what has happened whether or not it can be saved now: a failure is shown to the user rather than thrown. */
  putOrReport<Kind extends RecordKind>(kind: Kind, owner: string, key: string, value: Stored<Kind>): void {
    try {
      this.put(kind, owner, key, value);
    } catch (error) {
      if (this.#unsaved.size === 0) this.#report((error as DockError).problem);
      this.#unsaved.set(nameOf(kind, owner, key), [kind, owner, key, JSON.stringify(value)]);
      this.#catchUp();
    }
  }

  /** Saves all that `write` puts and deletes, or none of it. */
  atomically(write: () => void): void {
    this.#use((database) => database.exec("BEGIN IMMEDIATE"));
    try {
      write();
      this.#use((database) => database.exec("COMMIT"));
    } finally {
      if (this.#database?.isTransaction) this.#database.exec("ROLLBACK");
    }
  }

  delete(kind: RecordKind, owner: string, key: string): void {
    const sql = "DELETE FROM records WHERE kind = ? AND owner = ? AND key = ?";
    this.#use((database) => database.prepare(sql).run(kind, owner, key));
    this.#unsaved.delete(nameOf(kind, owner, key));
  }

  close(): void {
    this.#catchUp();
    clearTimeout(this.#retry);
    this.#disconnect();
  }

  /** A record that does not fit its schema counts as missing, and the user is told. */
  #parse<Kind extends RecordKind>(kind: Kind, json: unknown): Stored<Kind>[] {
    try {
      return [RECORDS[kind].parse(JSON.parse(json as string)) as Stored<Kind>];
    } catch {
      this.#report(problem("recordUnreadable", kind, this.#path));
      return [];
    }
  }

  #write(row: Row): void {
    const sql = "INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value";
    this.#use((database) => database.prepare(sql).run(...row));
    this.#unsaved.delete(nameOf(...row));
  }

  #catchUp(): void {
    if (this.#unsaved.size === 0 && this.#retry === undefined) return;
    clearTimeout(this.#retry);
    this.#retry = undefined;
    try {
      for (const row of this.#unsaved.values()) this.#write(row);
      this.#report(undefined);
    } catch {
      this.#retry = setTimeout(() => this.#catchUp(), RETRY_MS);
    }
  }

  #disconnect(): void {
    this.#database?.close();
    this.#database = undefined;
  }

  #use<Result>(action: (database: DatabaseSync) => Result, mayReplace = true): Result {
    try {
      return action(this.#database ??= openDatabase(this.#path, MIGRATIONS));
    } catch (error) {
      if (error instanceof DockError) throw error;
      if (!mayReplace || !isDamage(error)) throw dockError("cannotSave", this.#path, (error as Error).message);
      this.#disconnect();
      this.#report(problem("databaseSetAside", setAside(this.#path)));
      return this.#use(action, false);
    }
  }
}
