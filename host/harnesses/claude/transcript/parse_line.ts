import { type Problem, problem } from "../../../protocol/problem.ts";
import type { Line } from "../../../store/line_file.ts";
import type { Entry } from "./entry.ts";

export interface ParsedLine {
  /** One in a sound line; a damaged line may still hold whole entries. */
  entries: Entry[];
  damage?: Problem;
}

/** Where a crash left NUL bytes, or a torn entry with the next one written straight after it. */
// deno-lint-ignore no-control-regex
const SEAMS = /\x00+|(?=\{"parentUuid":)/;

const decoder = new TextDecoder();

function parse(text: string): Entry[] {
  try {
    const value = JSON.parse(text);
    return value?.constructor === Object ? [value] : [];
  } catch {
    return [];
  }
}

export function parseLine({ start, end, bytes }: Line): ParsedLine {
  if (!bytes) return { entries: [], damage: problem("entryTooLarge", Math.round((end - start) / 1024 / 1024)) };
  const text = decoder.decode(bytes);
  const entries = parse(text);
  if (entries.length > 0 || !text.trim()) return { entries };
  return { entries: text.split(SEAMS).flatMap(parse), damage: problem("entryDamaged") };
}

/** The entries of the lines that hold any of the texts. The other lines are not parsed. */
export function* entriesMentioning(lines: Iterable<Line>, texts: string[]): Generator<Entry> {
  for (const line of lines) {
    if (texts.some((text) => line.bytes?.includes(text))) yield* parseLine(line).entries;
  }
}
