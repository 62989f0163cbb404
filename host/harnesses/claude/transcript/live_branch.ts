import { basename } from "node:path";
import { type Problem, problem } from "../../../protocol/problem.ts";
import type { Line, LineFile } from "../../../store/line_file.ts";
import { type Entry, isCompaction } from "./entry.ts";
import { parseLine } from "./parse_line.ts";
import { isCompactCommand, promptOf } from "./user_items.ts";

const KNOWN_TYPES = new Set(["user", "assistant", "system", "attachment", "progress"]);

/** A place to read backwards from: the entry `uuid`, or with none the last one, before the byte `offset`. */
export interface BranchPosition {
  offset: number;
  uuid?: string;
}

export type BranchRow =
  /** An entry of the chain of parents. `earlier` is where the branch goes on, if it can be resumed here. */
  | { kind: "chain"; entry: Entry; earlier?: BranchPosition }
  /** An entry that hangs beside the chain, such as the result of a parallel tool call. */
  | { kind: "side"; entry: Entry }
  | { kind: "lost"; offset: number; problem: Problem };

function isConversationRow(entry: Entry, file: LineFile): boolean {
  if (entry.isSidechain && !basename(file.path).startsWith("agent-")) return false;
  return typeof entry.uuid === "string" && ("parentUuid" in entry || KNOWN_TYPES.has(entry.type!));
}

/** The parent's uuid: `null` at the conversation's start, and absent where only the order in the file can tell. */
function parentOf(entry: Entry): string | null | undefined {
  if (isCompaction(entry)) return entry.logicalParentUuid ?? undefined;
  return KNOWN_TYPES.has(entry.type!) ? entry.parentUuid : entry.parentUuid ?? undefined;
}

function unknownRow({ type }: Entry, { start }: Line): BranchRow[] {
  return KNOWN_TYPES.has(type!) ? [] : [{ kind: "lost", offset: start, problem: problem("entryUnknown", `${type}`) }];
}

function findLine(file: LineFile, before: number, uuid: string): Line | undefined {
  for (const line of file.backward(before)) {
    if (line.bytes?.includes(uuid) && parseLine(line).entries.some((entry) => entry.uuid === uuid)) return line;
  }
}

/** What lies between a parent and its child, last first. From a prompt on, that is a branch left by a rewind. */
function rowsBetween(file: LineFile, from: number, to: number): BranchRow[] {
  const rows: BranchRow[] = [];
  for (const line of file.forward(from)) {
    if (line.start >= to) break;
    const { entries, damage } = parseLine(line);
    if (damage) rows.push({ kind: "lost", offset: line.start, problem: damage });
    for (const entry of entries.filter((each) => isConversationRow(each, file))) {
      const prompt = promptOf(entry);
      // The CLI writes a compaction before the command that asked for it.
      if (isCompactCommand(prompt)) {
        return rows.filter((row) => row.kind === "lost" || !isCompaction(row.entry)).reverse();
      }
      if (prompt) return rows.reverse();
      rows.push({ kind: "side", entry }, ...unknownRow(entry, line));
    }
  }
  return rows.reverse();
}

/**
 * Walks a transcript's conversation from its end to its start, leaving out what was rewound.
 * Where a parent is missing from the file, the entry before its child takes its place.
 */
export function* liveBranch(file: LineFile, from: BranchPosition): Generator<BranchRow> {
  let wanted: string | null | undefined = from.uuid;
  let atTip = from.offset === file.size && !wanted;
  let lines = file.backward(from.offset);

  for (let next = lines.next(); !next.done; next = lines.next()) {
    const line = next.value;
    const { entries, damage } = parseLine(line);
    for (const entry of entries.toReversed()) {
      if (atTip && entry.type === "last-prompt" && entry.explicit) [wanted, atTip] = [entry.leafUuid, false];
      if (!isConversationRow(entry, file)) continue;
      if (wanted === null) return;

      const parentLine = wanted && entry.uuid !== wanted ? findLine(file, line.end, wanted) : undefined;
      if (parentLine?.start === line.start) {
        yield { kind: "side", entry };
        continue;
      }
      if (parentLine) {
        yield* rowsBetween(file, parentLine.end, line.end);
        lines = file.backward(parentLine.end);
        break;
      }

      yield* unknownRow(entry, line);
      if (atTip && !KNOWN_TYPES.has(entry.type!)) continue;
      [wanted, atTip] = [parentOf(entry), false];
      const canResume = wanted !== null && !damage;
      yield {
        kind: "chain",
        entry,
        earlier: canResume ? { offset: line.start, uuid: wanted ?? undefined } : undefined,
      };
    }
    if (damage) yield { kind: "lost", offset: line.start, problem: damage };
  }
}
