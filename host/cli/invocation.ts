import type { ParseArgsOptionsConfig } from "node:util";
import type { Messages } from "../../l10n/en.ts";
import type { HostPlace } from "../store/place.ts";

/** One call of a command, with its common options worked out. */
export interface Invocation {
  place: HostPlace;
  json: boolean;
  values: Record<string, string | boolean | string[] | undefined>;
  /** The one positional argument, for a command that takes one. */
  argument: string;
  /** The strings in the language of the settings, else of the locale. */
  messages(): Promise<Messages>;
  /** Registers work to do before the process ends, on a signal too. The latest runs first. */
  onExit(cleanUp: () => Promise<void> | void): void;
}

/** What each command's file exports as `command`. */
export interface CliCommand {
  options?: ParseArgsOptionsConfig;
  /** The name of its positional argument, if it takes one. */
  argument?: string;
  isArgumentOptional?: boolean;
  /** Gives the exit status, 0 if none. */
  run(invocation: Invocation): Promise<number | void>;
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value));
}

/** Lines with their columns aligned. */
export function table(rows: string[][]): string {
  const widths = rows[0]?.map((_cell, column) => Math.max(...rows.map((row) => row[column]!.length))) ?? [];
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)).join("  ").trimEnd()).join("\n");
}
