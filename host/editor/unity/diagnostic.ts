/** One line of a compiler's output. */
export interface Diagnostic {
  severity: "error" | "warning";
  /** Empty where the line has none. */
  code: string;
  message: string;
  /** The path is as the log has it. */
  place?: { path: string; line: number; column: number };
}

/** Roslyn may name itself or a file first: `CSC : error CS0006: …`. */
const WITHOUT_PLACE = /^(?:CSC : |\S+\.\w+ ?: |Burst )?(error|warning) ([A-Za-z]+\d+): ?(.*)$/s;
/**
 * Paths and messages both hold parentheses, so the first place followed by a severity decides. An IL post-processor
 * may put its type's name first, gives no code, and writes `(0,0)` where it knows no place.
 */
const WITH_PLACE =
  /^(?:[\w.+`]{2,}: )?(.*?)\((\d+),(\d+)(?:,\d+,\d+)?\): (?:Burst )?(error|warning)(?: ([A-Za-z]+\d+):|:| +-(?= )| )\s*(.*)$/s;
const CRASH =
  /^(?:Burst internal compiler error:|Unexpected error in Burst compilation:|Something went wrong while Post Processing) /;

/** Reads a trimmed line of the C# compiler, an analyzer, an IL post-processor or Burst. */
export function parseDiagnostic(text: string): Diagnostic | undefined {
  if (CRASH.test(text)) return { severity: "error", code: "", message: text };
  const placeless = WITHOUT_PLACE.exec(text);
  const [path, line, column, word, code = "", message = ""] = placeless
    ? ["", "", "", ...placeless.slice(1)]
    : WITH_PLACE.exec(text)?.slice(1) ?? [];
  // Running code may log anything, so a line with no code must name a file, or none.
  if (!word || !code && path && !/\.\w+$|^unknown$/.test(path)) return undefined;
  const place = path && Number(line) > 0 ? { path, line: Number(line), column: Number(column) } : undefined;
  return { severity: word === "error" ? "error" : "warning", code, message, place };
}
