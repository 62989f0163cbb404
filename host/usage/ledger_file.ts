import { join } from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { DockError, dockError, type Problem, problem } from "../protocol/problem.ts";
import { isDamage, openDatabase, setAside } from "../store/database.ts";
import { MIGRATIONS } from "./schema.ts";

/** Runs statements, each of which is prepared once. */
export class Sql {
  readonly #statements = new Map<string, StatementSync>();

  constructor(readonly database: DatabaseSync) {}

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Gives how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(...values).changes);
  }

  /** Gives the new row's number. */
  insert(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(...values).lastInsertRowid);
  }

  #prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.database.prepare(sql));
    return statement;
  }
}

/** The ledger's database, which all hosts on a data folder share. It opens on first use. */
export class LedgerFile {
  readonly #path: string;
  readonly #report: (problem: Problem) => void;
  #sql?: Sql;

  /** @param report Told when a damaged file was set aside. */
  constructor(dataDir: string, report: (problem: Problem) => void) {
    this.#path = join(dataDir, "usage.db");
    this.#report = report;
  }

  /** @throws {DockError} */
  read<Result>(action: (sql: Sql) => Result): Result {
    return this.#use(action, "cannotRead");
  }

  /**
   * Writes all or nothing.
   * @throws {DockError} As on a full disk.
   */
  write<Result>(action: (sql: Sql) => Result): Result {
    return this.#use((sql) => {
      sql.database.exec("BEGIN IMMEDIATE");
      try {
        const result = action(sql);
        sql.database.exec("COMMIT");
        return result;
      } finally {
        if (sql.database.isTransaction) sql.database.exec("ROLLBACK");
      }
    }, "cannotSave");
  }

  close(): void {
    this.#sql?.database.close();
    this.#sql = undefined;
  }

  #open(): Sql {
    const database = openDatabase(this.#path, MIGRATIONS);
    // Requests' ids come in no order, so a first indexing touches every page of their index again and again.
    database.exec("PRAGMA cache_size = -8000");
    return new Sql(database);
  }

  #use<Result>(action: (sql: Sql) => Result, code: "cannotRead" | "cannotSave", mayReplace = true): Result {
    try {
      return action(this.#sql ??= this.#open());
    } catch (error) {
      if (error instanceof DockError) throw error;
      if (!mayReplace || !isDamage(error)) throw dockError(code, this.#path, (error as Error).message);
      this.close();
      this.#report(problem("ledgerSetAside", setAside(this.#path)));
      return this.#use(action, code, false);
    }
  }
}
