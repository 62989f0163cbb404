import type { Item } from "../protocol/items.ts";

/** A turn's last reply. One that ran into the output limit and was continued comes in several pieces in a row. */
export function lastReply(turn: readonly Item[]): string | undefined {
  const spoken = turn.filter(({ kind }) => kind !== "thinking");
  const end = spoken.findLastIndex(({ kind }) => kind === "text");
  if (end < 0) return undefined;
  const start = spoken.slice(0, end).findLastIndex(({ kind }) => kind !== "text") + 1;
  return spoken.slice(start, end + 1).map((item) => "text" in item ? item.text : "").join("");
}
