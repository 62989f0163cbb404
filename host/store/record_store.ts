import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { DockError, dockError, type Problem, problem } from "../protocol/problem.ts";
import { isDamage, openDatabase, setAside } from "./database.ts";

const MIGRATIONS = [
  `CREATE TABLE records (
    kind TEXT NOT NULL, owner TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (kind, owner, key)
  )`,
];

/**
 * What the CLI forgets, as JSON values named by a kind, an owner (a session id or a project path) and a key. One row
 * for each value lets two hosts share the file without overwriting each other.
 */
export class RecordStore {
  readonly #path: string;
  readonly #report: (problem: Problem) => void;
  #database?: DatabaseSync;

  constructor(dataDir: string, report: (problem: Problem) => void) {
    this.#path = join(dataDir, "agent-dock.db");
    this.#report = report;
  }

  get<Value>(kind: string, owner: string, key: string): Value | undefined {
    return this.#values<Value>(
      "SELECT value FROM records WHERE kind = ? AND owner = ? AND key = ?",
      kind,
      owner,
      key,
    )[0];
  }

  /** In the order in which the keys were first put. */
  list<Value>(kind: string, owner: string): Value[] {
    return this.#values("SELECT value FROM records WHERE kind = ? AND owner = ? ORDER BY rowid", kind, owner);
  }

  /** @throws {DockError} If it cannot be saved, as on a full disk. */
  put(kind: string, owner: string, key: string, value: unknown): void {
    const sql = "INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value";
    this.#use((database) => database.prepare(sql).run(kind, owner, key, JSON.stringify(value)));
  }

  /** For what has happened whether or not it can be saved: a failure is shown to the user rather than thrown. */
  putOrReport(kind: string, owner: string, key: string, value: unknown): boolean {
    try {
      this.put(kind, owner, key, value);
      return true;
    } catch (error) {
      this.#report((error as DockError).problem);
      return false;
    }
  }

  delete(kind: string, owner: string, key: string): void {
    const sql = "DELETE FROM records WHERE kind = ? AND owner = ? AND key = ?";
    this.#use((database) => database.prepare(sql).run(kind, owner, key));
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
  }

  #values<Value>(sql: string, ...names: string[]): Value[] {
    return this.#use((database) => database.prepare(sql).all(...names).map(({ value }) => JSON.parse(value as string)));
  }

  #use<Result>(action: (database: DatabaseSync) => Result, mayReplace = true): Result {
    try {
      return action(this.#database ??= openDatabase(this.#path, MIGRATIONS));
    } catch (error) {
      if (error instanceof DockError) throw error;
      if (!mayReplace || !isDamage(error)) throw dockError("cannotSave", this.#path, (error as Error).message);
      this.close();
      this.#report(problem("databaseSetAside", setAside(this.#path)));
      return this.#use(action, false);
    }
  }
}
