import type { Item, ToolItem } from "../../../host/protocol/items.ts";
import { toolKind } from "../../../host/rules/tool_kind.ts";

/** Fewer calls take hardly more room than their fold. */
const SHORTEST_RUN = 3;

/** Finished calls in a row that only looked at things, with the thinking between them. */
export interface ToolRun {
  kind: "run";
  id: string;
  calls: ToolItem[];
  /** The ids of its items. */
  holds: Set<string>;
  /** Then its items follow it as rows. */
  isOpen: boolean;
}

export type Row = Item | ToolRun;

/** A failure, a refusal and work that goes on stay in view. */
function onlyLooked(item: Item): item is ToolItem {
  if (item.kind !== "tool" || !item.result || item.result.isError || item.result.isBackground) return false;
  return ["read", "search"].includes(toolKind(item.name));
}

const isQuietThinking = (item: Item): boolean => item.kind === "thinking" && !item.isNote;

/** Turns items into rows, and remembers what the reader has opened. */
export class ToolRuns {
  /** A run is open while it holds one of these, so a card being read does not vanish into a fold. */
  readonly #opened = new Set<string>();
  /** Items that began the list. A page that arrives before one joins no run, which would move under the reader. */
  readonly #firsts = new Set<string>();

  /** Makes sure that the item has a row of its own. */
  reveal(itemId: string): void {
    this.#opened.add(itemId);
  }

  toggle({ isOpen, holds, calls }: ToolRun): void {
    if (isOpen) holds.forEach((id) => this.#opened.delete(id));
    else this.reveal(calls[0]!.id);
  }

  rows(items: readonly Item[]): Row[] {
    if (items[0]) this.#firsts.add(items[0].id);
    const rows: Row[] = [];
    for (let start = 0; start < items.length;) {
      if (!onlyLooked(items[start]!)) {
        rows.push(items[start++]!);
        continue;
      }
      const members = items.slice(start, this.#endOfRun(items, start));
      const calls = members.filter(onlyLooked);
      const isOpen = calls.length < SHORTEST_RUN || members.some(({ id }) => this.#opened.has(id));
      if (calls.length >= SHORTEST_RUN) {
        rows.push({
          kind: "run",
          id: `run:${calls[0]!.id}`,
          calls,
          holds: new Set(members.map(({ id }) => id)),
          isOpen,
        });
      }
      if (isOpen) members.forEach((item) => rows.push(item));
      start += members.length;
    }
    return rows;
  }

  #endOfRun(items: readonly Item[], start: number): number {
    let end = start + 1;
    for (let at = end; at < items.length && !this.#firsts.has(items[at]!.id); at++) {
      if (onlyLooked(items[at]!)) end = at + 1;
      else if (!isQuietThinking(items[at]!)) break;
    }
    return end;
  }
}
