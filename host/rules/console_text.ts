import type { ConsoleEntry } from "../protocol/editor.ts";

const MOST_ENTRIES = 200;

/** Whether it is an error of a compiler or an importer. */
export function isCompileError({ severity, code }: ConsoleEntry): boolean {
  return severity === "error" && code !== undefined;
}

/** Whether it is an error that the scripts, as they are compiled now, logged while they ran. */
export function isRuntimeError({ severity, code, isBeforeCompile }: ConsoleEntry): boolean {
  return severity === "error" && code === undefined && !isBeforeCompile;
}

/** An entry's first line, in the form of the C# compiler. */
export function consoleLine({ severity, code, message, path, line, column }: ConsoleEntry): string {
  if (code === undefined) return message;
  const position = line === undefined ? "" : `(${column === undefined ? line : [line, column]})`;
  return `${path === undefined ? "" : `${path}${position}: `}${`${severity} ${code}`.trim()}: ${message}`;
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
