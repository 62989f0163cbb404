/** Rows added at a time. */
export const STEP = 12;
/** More than any screen and its margins need; reached only when items pile up faster than frames. */
const MOST_ROWS = 300;

/** A row may stand for several items, whose ids it holds. */
type Identified = { id: string; holds?: ReadonlySet<string> };

function indexOf(items: readonly Identified[], wanted = ""): number {
  return items.findLastIndex(({ id, holds }) => id === wanted || holds?.has(wanted));
}

export interface Span {
  start: number;
  end: number;
}

/** Which items are drawn. It holds ids, so it stays put when a page arrives before it. */
export class ItemWindow {
  #firstId?: string;
  /** Absent while the window reaches the end, and so takes in new items. */
  #lastId?: string;

  span(items: readonly Identified[], following: boolean): Span {
    const start = indexOf(items, this.#firstId);
    const end = this.#lastId ? indexOf(items, this.#lastId) + 1 : items.length;
    const crowded = end - start > MOST_ROWS;
    if (start < 0 || end <= start || (crowded && following)) return this.#set(items, items.length - STEP, items.length);
    return this.#set(items, start, crowded ? start + MOST_ROWS : end);
  }

  showEnd(): void {
    this.#firstId = this.#lastId = undefined;
  }

  showAround(items: readonly Identified[], index: number): void {
    this.#set(items, index - STEP, index + STEP);
  }

  /** Moves each edge: `grow` adds rows there, a number drops that many. */
  adjust(items: readonly Identified[], { start, end }: Span, top: "grow" | number, bottom: "grow" | number): boolean {
    const next = this.#set(items, start + (top === "grow" ? -STEP : top), end + (bottom === "grow" ? STEP : -bottom));
    return next.start !== start || next.end !== end;
  }

  #set(items: readonly Identified[], from: number, to: number): Span {
    const start = Math.max(0, from);
    const end = Math.min(items.length, to);
    this.#firstId = items[start]?.id;
    this.#lastId = end < items.length ? items[end - 1]?.id : undefined;
    return { start, end };
  }
}
