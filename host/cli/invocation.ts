import type { ParseArgsOptionsConfig } from "node:util";
import type { AllMessages } from "../../l10n/en.ts";
import type { HostPlace } from "../store/place.ts";

/** One call of a command, with its common options worked out. */
export interface Invocation {
  place: HostPlace;
  json: boolean;
  values: Record<string, string | boolean | string[] | undefined>;
  /** The one positional argument, for a command that takes one. */
  argument: string;
  /** The strings in the language of the settings, else of the locale. */
  messages(): Promise<AllMessages>;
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

/** A terminal gives Japanese characters two columns each. */
const widthOf = (text: string): number => text.length + (text.match(/[\u3000-\u9fff\uff01-\uff60]/g)?.length ?? 0);

/** Lines with their columns aligned. */
export function table(rows: string[][], { alignsRight = (_column: number): boolean => false } = {}): string {
  const widths =
    rows[0]?.map((_cell, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column]!)), 0)) ?? [];
  const padded = (cell: string, column: number): string => {
    const padding = " ".repeat(widths[column]! - widthOf(cell));
    return alignsRight(column) ? padding + cell : cell + padding;
  };
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}
