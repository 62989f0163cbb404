import type { ConsoleEntry } from "../protocol/editor.ts";

const MOST_ENTRIES = 200;

export function isCompileError({ severity, code }: ConsoleEntry): boolean {
  return severity === "error" && code !== undefined;
}

/** An entry's first line, as Unity writes it. */
export function consoleLine({ severity, code, message, path, line, column }: ConsoleEntry): string {
  if (code === undefined) return message;
  return `${path === undefined ? "" : `${path}(${line},${column}): `}${severity} ${code}: ${message}`;
}

/** Entries as a model reads them. */
export function consoleText(entries: ConsoleEntry[]): string {
  const lines = entries.slice(0, MOST_ENTRIES).flatMap((entry) => [
    consoleLine(entry) + (entry.count > 1 ? ` (${entry.count} times)` : ""),
    ...entry.stack.map((frame) => `  ${frame}`),
  ]);
  if (entries.length > MOST_ENTRIES) lines.push(`… and ${entries.length - MOST_ENTRIES} more`);
  return lines.join("\n");
}
