import type { DiffHunk } from "../../host/protocol/items.ts";
import { type DiffLine, diffLines, type LinePair, sideBySide } from "../chat/content/diff_lines.ts";

const PIECE_ROWS = 25;

export interface HunkHead {
  hunk: number;
  /** The first changed line. */
  line: number;
}

/** A few rows of a file's diff, which are drawn together once they come near the screen. */
export interface Piece {
  /** Each holds one line or, side by side, two. */
  rows: (HunkHead | (DiffLine | undefined)[])[];
  /** Of the whole file. */
  pairs: LinePair[];
}

const cut = { unified: new WeakMap<DiffHunk[], Piece[]>(), split: new WeakMap<DiffHunk[], Piece[]>() };

/** The same pieces for the same hunks, so that they keep their colours. */
export function piecesOf(hunks: DiffHunk[], isSplit: boolean): Piece[] {
  const known = isSplit ? cut.split : cut.unified;
  if (known.has(hunks)) return known.get(hunks)!;
  const parts = hunks.map((hunk) => diffLines([hunk])).map((lines) => ({ lines, pairs: sideBySide(lines) }));
  const pairs = parts.flatMap((part) => part.pairs);
  const rows = parts.flatMap(({ lines, pairs }, hunk): Piece["rows"] => [
    { hunk, line: hunks[hunk]!.newStart + lines.findIndex(({ kind }) => kind !== "same") },
    ...isSplit ? pairs : lines.map((line) => [line]),
  ]);
  const pieces: Piece[] = [];
  for (let at = 0; at < rows.length; at += PIECE_ROWS) pieces.push({ rows: rows.slice(at, at + PIECE_ROWS), pairs });
  known.set(hunks, pieces);
  return pieces;
}
