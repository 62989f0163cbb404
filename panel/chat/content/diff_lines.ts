import { html, nothing, type TemplateResult } from "lit";
import type { DiffHunk } from "../../../host/protocol/items.ts";

export interface DiffLine {
  kind: "same" | "added" | "removed" | "gap";
  /** In the new file; in the old one for a removed line. */
  number?: number;
  /** Of an unchanged line, in the old file. */
  oldNumber?: number;
  text: string;
  /** Absent for a plain line feed. */
  ending?: "crlf" | "none";
}

/** What stands on one row when the sides are next to each other. An unchanged line is both. */
export type LinePair = [old: DiffLine | undefined, now: DiffLine | undefined];

export function diffLines(hunks: readonly DiffHunk[]): DiffLine[] {
  return hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    const rows: DiffLine[] = index > 0 ? [{ kind: "gap", text: "" }] : [];
    for (const line of lines) {
      const content = line.endsWith("\r")
        ? { text: line.slice(1, -1), ending: "crlf" as const }
        : { text: line.slice(1) };
      if (line[0] === "+") rows.push({ kind: "added", number: newStart++, ...content });
      else if (line[0] === "-") rows.push({ kind: "removed", number: oldStart++, ...content });
      else if (line[0] !== "\\") rows.push({ kind: "same", number: newStart++, oldNumber: oldStart++, ...content });
      else if (rows.length > 0) rows.at(-1)!.ending = "none";
    }
    return rows;
  });
}

/** Sets each run of added lines beside the removed ones before it. */
export function sideBySide(lines: DiffLine[]): LinePair[] {
  const pairs: LinePair[] = [];
  let firstOpen = 0;
  for (const line of lines) {
    if (line.kind === "removed") pairs.push([line, undefined]);
    else if (line.kind !== "added") firstOpen = pairs.push([line, line]);
    else (pairs[firstOpen++] ??= [undefined, undefined])[1] = line;
  }
  return pairs;
}

/** The first lines, as far as they stay within both limits. */
export function firstLines(lines: DiffLine[], most: number, characters: number): DiffLine[] {
  const end = lines.findIndex(({ text }, index) => index >= most || (characters -= text.length) < 0);
  return end < 0 ? lines : lines.slice(0, end);
}

const SIGNS = { same: " ", added: "+", removed: "-", gap: "⋯" };

export function asPatchText(lines: DiffLine[]): string {
  return lines.map(({ kind, text }) => SIGNS[kind] + text).join("\n");
}

/** One line, styled by `diff.css`. */
// deno-fmt-ignore
export function renderLine({ kind }: DiffLine, content: unknown, number: number | undefined): TemplateResult {
  if (kind === "added") return html`<ins data-number=${number ?? nothing}>${content}</ins>`;
  if (kind === "removed") return html`<del data-number=${number ?? nothing}>${content}</del>`;
  return html`<span class=${kind} data-number=${number ?? nothing}>${content}</span>`;
}
