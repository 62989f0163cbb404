import { sep } from "node:path";
import type { Usage } from "../protocol/delegation.ts";
import type { ModelEntry, ThinkingLevel } from "../protocol/models.ts";
import type { PlanWindow, Rates } from "../protocol/usage.ts";
import type { Environment } from "../store/place.ts";
import { unlessUnreadable } from "../store/unreadable.ts";

/** What a harness's own files say that it has spent, in all projects. */
export interface UsageLog<Memo extends FileMemo = FileMemo> {
  /** Every file that can hold requests or, given a conversation, at least those of that one. */
  files(env: Environment, nativeId?: string): Iterable<string>;
  /** What is known of a file before its first line. */
  begin(path: string): Memo;
  /**
   * Takes in the next line. A file that does not end in `.jsonl` comes as one line.
   * @throws If the line is damaged. What was found in it before that still counts.
   */
  read(line: string, memo: Memo, found: Found): void;
  /** The rates that the catalog states for a model. */
  statedRates?(model: ModelEntry): Rates | undefined;
}

/** What a file's lines have told so far. It is kept as JSON, so that the next reading can start where this one ends. */
export interface FileMemo {
  /** For a subagent's file, that of the conversation which started it. */
  nativeId: string;
  folder?: string;
  title?: string;
  delegationId?: string;
  agentType?: string;
  /** Set where the conversation began as a copy of another, whose spend its totals may hold. */
  isFork?: boolean;
}

export interface StoredRequest {
  /** The same as it has live. */
  id: string;
  /** Milliseconds since the epoch. */
  at: number;
  modelId: string;
  thinkingLevel?: ThinkingLevel;
  usage: Usage;
  /** How many of the cache writes were for an hour, which costs more. */
  longCacheWriteTokens?: number;
  /** Another conversation made it, and this one only holds a copy. */
  isCopy?: boolean;
}

export interface Found {
  requests: StoredRequest[];
  /** The harness's own running totals by model id, and about when it spent the last of them. */
  totals?: { at: number; byModel: Record<string, Usage> };
  plan?: { at: number; windows: PlanWindow[] };
}

/**
 * A line's JSON if its text matches `mark`. Most lines are of no interest, and are checked only at their two ends.
 * @throws If the line is damaged.
 */
export function rowMatching<Row>(line: string, mark: RegExp): Row | undefined {
  const text = line.trim();
  const looksWhole = text.startsWith("{") && text.endsWith("}");
  return text === "" || looksWhole && !mark.test(text) ? undefined : JSON.parse(text);
}

/** A folder that is missing or closed to us has none. */
function entriesOf(folder: string): Deno.DirEntry[] {
  return unlessUnreadable(() => [...Deno.readDirSync(folder)]) ?? [];
}

/** The files in a folder and below it whose names pass. */
export function* filesBelow(folder: string, passes: (name: string) => boolean): Generator<string> {
  for (const entry of entriesOf(folder)) {
    if (entry.isDirectory) yield* filesBelow(folder + sep + entry.name, passes);
    else if (passes(entry.name)) yield folder + sep + entry.name;
  }
}

/** The paths of what a folder holds. */
export function pathsIn(folder: string): string[] {
  return entriesOf(folder).map(({ name }) => folder + sep + name);
}
