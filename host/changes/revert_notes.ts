// What a model is told of reverts. It reads English, whatever language the panel shows.
import type { DiffHunk } from "../protocol/items.ts";
import { listPaths } from "../rules/path_list.ts";
import type { Entry } from "./change_log.ts";

const NOTED_PATHS = 50;
const NOTED_LINES = 40;
const ADVICE = "Read these files again before you edit them, and do not redo a reverted change unasked.";

export function hunkNote(path: string, { lines }: DiffHunk): string {
  return `The user reverted this part of your change to ${path}:\n${lines.slice(0, NOTED_LINES).join("\n")}`;
}

/** It quotes no prompt, since the conversation may yet be rewound past that. */
export function filesNote(paths: string[], { isWhole }: { isWhole: boolean }): string {
  return `The user reverted ${isWhole ? "all" : "some"} of your changes to: ${listPaths(paths, NOTED_PATHS)}`;
}

/** A revert that was undone before the model heard of it is no news. */
export function untoldReverts(entries: Entry[]): string | undefined {
  const recent = entries.slice(entries.findLastIndex(({ kind }) => kind === "told") + 1)
    .filter((entry) => entry.kind === "revert" || entry.kind === "undo");
  const notes = [...Map.groupBy(recent, ({ id }) => id).values()].flatMap(([entry, undo]) => {
    const note = entry!.kind === "revert" ? entry!.note : undefined;
    if (note) return undo ? [] : note;
    if (entry!.kind === "revert" && !undo) return [];
    const paths = listPaths(entry!.changes.map(({ path }) => path), NOTED_PATHS);
    return `The user undid a revert, so earlier changes are back in: ${paths}`;
  });
  return notes.length > 0 ? [...notes, ADVICE].join("\n\n") : undefined;
}
