import { diffArrays } from "diff";
import type { DiffLine, LinePair } from "./diff_lines.ts";
import { renderToken, type Token, tokenize } from "./highlight.ts";

/** Two lines with less than this share in common are different lines, and marks would only be noise. */
const LEAST_SHARED = 0.35;
const MOST_CHANGED_WORDS = 60;
const LONGEST_COMPARED = 2000;
/** Pairs of lines compared in one task. */
const PAIRS_AT_ONCE = 50;
/** Lines past this many stretches of colour stay plain. */
const MOST_STRETCHES = 3000;
/** Japanese has no spaces, so each of its characters counts as a word. */
const WORDS = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d_]+|\s+|\P{M}\p{M}*|\p{M}+/gu;

type Stretch = [start: number, end: number];

/** Where two versions of a line differ, for the old one and the new. */
export function changedWords(old: string, now: string): [Stretch[], Stretch[]] {
  if (Math.max(old.length, now.length) > LONGEST_COMPARED) return [[], []];
  const wordsOf = (text: string): string[] => text.match(WORDS) ?? [];
  const parts = diffArrays(wordsOf(old), wordsOf(now), { maxEditLength: MOST_CHANGED_WORDS }) ?? [];
  const [left, right] = [{ at: 0, marks: [] as Stretch[] }, { at: 0, marks: [] as Stretch[] }];
  let shared = 0;
  for (const { added, removed, value } of parts) {
    const text = value.join("");
    if (!added && !removed) shared += text.trim().length;
    for (const side of added ? [right] : removed ? [left] : [left, right]) {
      if (added || removed) side.marks.push([side.at, side.at + text.length]);
      side.at += text.length;
    }
  }
  const isRelated = shared >= LEAST_SHARED * Math.min(old.trim().length, now.trim().length);
  return isRelated ? [left.marks, right.marks] : [[], []];
}

/** The tokens of each line. They are read together, since a comment or a string may span several. */
async function tokensByLine(lines: DiffLine[], path: string): Promise<[DiffLine, Token[]][]> {
  const code = lines.map(({ text }) => text).join("\n");
  const rows: Token[][] = [[]];
  for (const token of await tokenize(code, path) ?? [{ text: code }]) {
    token.text.split("\n").forEach((text, index) => {
      if (index > 0) rows.push([]);
      if (text) rows.at(-1)!.push({ ...token, text });
    });
  }
  return lines.map((line, index) => [line, rows[index] ?? []]);
}

function withMarks(tokens: Token[], marks: Stretch[]): Token[] {
  let end = 0;
  return tokens.flatMap((token) => {
    const start = end;
    end += token.text.length;
    const cuts = [start, ...marks.flat().filter((at) => at > start && at < end), end];
    return cuts.slice(1).map((to, index) => {
      const from = cuts[index]!;
      const isMarked = marks.some(([first, last]) => first <= from && to <= last);
      return { text: token.text.slice(from - start, to - start), class: isMarked ? "word" : token.class };
    });
  });
}

/** What to draw for each of the lines: its syntax in colour, and the words that differ from its partner's marked. */
export async function paint(lines: DiffLine[], pairs: LinePair[], path: string): Promise<Map<DiffLine, unknown>> {
  const tokens = new Map<DiffLine, Token[]>();
  for (const [own, other] of [["removed", "added"], ["added", "removed"]]) {
    if (own === "removed" && !lines.some(({ kind }) => kind === own)) continue;
    for (const [line, row] of await tokensByLine(lines.filter(({ kind }) => kind !== other), path)) {
      tokens.set(line, row);
    }
  }
  let compared = 0;
  for (const [old, now] of pairs) {
    if (!old || !now || old === now || !(tokens.has(old) || tokens.has(now))) continue;
    if (compared++ % PAIRS_AT_ONCE === 0) await new Promise((resolve) => setTimeout(resolve));
    const marks = changedWords(old.text, now.text);
    [old, now].forEach((line, side) => {
      // Otherwise a change of line endings would look like no change.
      const ending = line.ending === "crlf" && !(old.ending && now.ending) ? [{ text: "\\r", class: "word" }] : [];
      if (tokens.has(line)) tokens.set(line, [...withMarks(tokens.get(line)!, marks[side]!), ...ending]);
    });
  }
  let room = MOST_STRETCHES;
  const painted = lines.filter((line) => (room -= tokens.get(line)!.length) >= 0);
  return new Map(painted.map((line) => [line, tokens.get(line)!.map(renderToken)]));
}
