import { structuredPatch } from "diff";
import type { DiffHunk } from "../../../host/protocol/items.ts";

const MOST_CHANGED_LINES = 600;
/** Each changed line may cost a pass over all of them. */
const MOST_COMPARISONS = 4_000_000;

function marked(sign: string, text: string): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/).map((line) => sign + line) : [];
}

/** The change between two texts. A rewrite, which is slow to work out, shows as all removed, then all added. */
export function hunksBetween(before: string, after: string): DiffHunk[] {
  const ended = (text: string): string => !text || text.endsWith("\n") ? text : text + "\n";
  const patch = structuredPatch("", "", ended(before), ended(after), "", "", {
    context: 3,
    maxEditLength: Math.min(MOST_CHANGED_LINES, Math.ceil(MOST_COMPARISONS / before.split("\n").length)),
  });
  return patch?.hunks.length
    ? patch.hunks
    : [{ oldStart: 1, newStart: 1, lines: [...marked("-", before), ...marked("+", after)] }];
}
