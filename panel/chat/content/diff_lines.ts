import type { DiffHunk } from "../../../host/protocol/items.ts";

export interface DiffLine {
  kind: "same" | "added" | "removed" | "gap";
  /** In the new file; in the old one for a removed line. */
  number?: number;
  text: string;
}

export function diffLines(hunks: readonly DiffHunk[]): DiffLine[] {
  return hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    const rows: DiffLine[] = index > 0 ? [{ kind: "gap", text: "" }] : [];
    for (const line of lines) {
      const text = line.slice(1).replace(/\r$/, "");
      if (line[0] === "+") rows.push({ kind: "added", number: newStart++, text });
      else if (line[0] === "-") rows.push({ kind: "removed", number: oldStart++, text });
      else if (line[0] !== "\\") {
        oldStart++;
        rows.push({ kind: "same", number: newStart++, text });
      }
    }
    return rows;
  });
}
