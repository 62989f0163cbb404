import { closeSync, existsSync, openSync, renameSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { dockError } from "../protocol/problem.ts";

/** Whether an SQLite error means that the file itself is damaged, rather than busy, full or forbidden. */
export function isDamage(error: unknown): boolean {
  return error instanceof Error && /malformed|not a database|corrupt/i.test(error.message);
}

/**
 * Opens a database that only its user can read and that several hosts can share.
 * @param migrations One script for each format version, oldest first; those that the file lacks are run.
 */
export function openDatabase(path: string, migrations: string[]): DatabaseSync {
  closeSync(openSync(path, "a", 0o600));
  const database = new DatabaseSync(path);
  const version = (): number => Number(database.prepare("PRAGMA user_version").get()?.user_version);
  try {
    database.exec("PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    // Otherwise the journal stays as large as the largest draft that ever went through it.
    database.exec("PRAGMA journal_size_limit = 4000000");
    if (version() > migrations.length) throw dockError("formatTooNew", path);
    if (version() < migrations.length) {
      database.exec("BEGIN IMMEDIATE");
      for (const script of migrations.slice(version())) database.exec(script);
      database.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`);
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Moves a damaged database and its journal out of the way, and returns its new path. */
export function setAside(path: string): string {
  const aside = `${path}.damaged-${new Date().toISOString().replaceAll(":", "-")}`;
  for (const suffix of ["", "-wal", "-shm"]) {
    if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  }
  return aside;
}
