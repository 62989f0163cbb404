import { Buffer } from "node:buffer";
import { diffArrays } from "diff";

/** Past this, two texts count as one rewrite of all between their common start and end. */
const MOST_CHANGED_LINES = 2000;

/** Puts `lines` in place of those from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  lines: string[];
}

/** Each line keeps its ending, and each character stands for a byte, so no encoding is assumed. */
export function toLines(content: Buffer | undefined): string[] {
  return content?.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function fromLines(lines: string[]): Buffer {
  return Buffer.from(lines.join(""), "latin1");
}

export function editsBetween(from: string[], to: string[]): Edit[] {
  const parts = diffArrays(from, to, { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) return [rewrite(from, to)];
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && edits.at(-1)?.end !== at) edits.push({ start: at, end: at, lines: [] });
    if (added) edits.at(-1)!.lines = value;
    else at += value.length;
    if (removed) edits.at(-1)!.end = at;
  }
  return edits;
}

function rewrite(from: string[], to: string[]): Edit {
  const shorter = Math.min(from.length, to.length);
  let [start, tail] = [0, 0];
  while (start < shorter && from[start] === to[start]) start++;
  while (start + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { start, end: from.length - tail, lines: to.slice(start, to.length - tail) };
}

/** The edits must not overlap. */
export function applyEdits(base: string[], edits: Edit[]): string[] {
  let at = 0;
  const pieces = edits.toSorted((a, b) => a.start - b.start || a.end - b.end).flatMap(({ start, end, lines }) => {
    const kept = base.slice(at, start);
    at = end;
    return [kept, lines];
  });
  return [...pieces, base.slice(at)].flat();
}

/** Edits of neighbouring lines do not overlap; two insertions at one place do. */
function overlap(a: Edit, b: Edit): boolean {
  return (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);
}

function isEqual(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.lines.join("") === b.lines.join("");
}

export interface Merged {
  lines: string[];
  /** `whole`: the other party has replaced one of the edits. `part`: it has worked within one. */
  overlap?: "whole" | "part";
}

/** Takes the step from `before` to `after` back out of `now`, which someone else has made of `after`. Their lines stay. */
export function takeOut(before: string[], after: string[], now: string[]): Merged {
  const theirs = editsBetween(after, now);
  const ours: Edit[] = [];
  let worst: Merged["overlap"];
  for (const edit of editsBetween(after, before)) {
    const crossing = theirs.filter((other) => overlap(edit, other));
    if (crossing.some((other) => isEqual(edit, other))) continue;
    const rest = crossing.length === 0 ? [edit] : without(edit, crossing);
    if (crossing.length > 0) worst = rest.length > 0 ? "part" : worst ?? "whole";
    ours.push(...rest);
  }
  const lines = applyEdits(after, [...ours, ...theirs]);
  // A line that was the last, with no ending, may now have others after it.
  const ending = now[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  return {
    lines: lines.map((line, index) => line.endsWith("\n") || index === lines.length - 1 ? line : line + ending),
    overlap: worst,
  };
}

/** The stretches of an edit that lie outside the others. The first of them gets its lines. */
function without(edit: Edit, others: Edit[]): Edit[] {
  const starts = [edit.start, ...others.map(({ end }) => end)];
  const ends = [...others.map(({ start }) => start), edit.end];
  return starts.map((start, index) => ({ start, end: ends[index]! })).filter(({ start, end }) => start < end)
    .map((stretch, index) => ({ ...stretch, lines: index === 0 ? edit.lines : [] }));
}

/** What is left of a step's `after` once a later state, `from`, has been reverted in part, to `to`. */
export function leftAfterRevert(before: string[], after: string[], from: string[], to: string[]): string[] {
  const earlier = editsBetween(after, from);
  const reverted = editsBetween(after, to).filter((edit) => !earlier.some((other) => isEqual(edit, other)));
  return applyEdits(
    after,
    editsBetween(after, before).filter((edit) => reverted.some((other) => overlap(edit, other))),
  );
}
