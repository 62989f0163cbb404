import { html, nothing, type TemplateResult } from "lit";
import newerIcon from "lucide-static/icons/chevron-down.svg?raw";
import olderIcon from "lucide-static/icons/chevron-up.svg?raw";
import closeIcon from "lucide-static/icons/x.svg?raw";
import type { FoundPart, ItemMatches } from "../../../host/protocol/history.ts";
import type { SessionEvent } from "../../../host/protocol/session.ts";
import { iconButton, textField } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { isKey } from "../../kit/keys.ts";
import { SessionElement } from "../../state/store_element.ts";
import { markRanges, rangesOf } from "./match_marks.ts";

const TYPING_PAUSE_MS = 150;
/** While a reply streams, its matches are counted this often. */
const RECOUNT_MS = 400;

/** Both lists in their order, with an item that stands in both taken from the first. */
function joined(newer: ItemMatches[], older: ItemMatches[]): ItemMatches[] {
  const ids = new Set(newer.map(({ itemId }) => itemId));
  return [...newer, ...older.filter(({ itemId }) => !ids.has(itemId))];
}

/** Searches the whole conversation, from its newest message back. Fires `close`. */
export class DockFind extends SessionElement {
  static override properties = {
    hits: { state: true },
    searching: { state: true },
    itemAt: { state: true },
    matchAt: { state: true },
  };
  /** Draws an item and gives its row. */
  declare showMatch: (itemId: string | undefined) => Promise<Element | undefined>;
  declare bringIntoView: (clientY: number) => void;
  /** Newest first; absent until the query has been answered. */
  declare private hits?: ItemMatches[];
  /** Older matches may be still to come. */
  declare private searching: boolean;
  declare private itemAt: number;
  /** Within that item, counted from its last match. */
  declare private matchAt: number;
  #query = "";
  #row?: Element;
  /** Counts queries, so that an answer to an earlier one is dropped. */
  #queries = 0;
  #pause?: ReturnType<typeof setTimeout>;
  #recount?: ReturnType<typeof setTimeout>;
  #stopListening?: () => void;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#stopListening = this.session.onEvent((event) => this.#handleEvent(event));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopListening?.();
    this.#queries++;
    clearTimeout(this.#pause);
    markRanges([]);
  }

  async focusField(): Promise<void> {
    await this.updateComplete;
    const field = this.renderRoot.querySelector("input");
    field?.focus();
    field?.select();
  }

  /** Marks the matches in the row that was found, and gives the current one. */
  markMatches(): Range | undefined {
    const ranges = this.#row && this.#query ? rangesOf(this.#query, this.#row).reverse() : [];
    const item = this.hits?.[this.itemAt];
    // The host counts in the source, part of which may not be drawn, such as a link's address.
    if (item && this.#row) {
      item.count = Math.max(ranges.length, 1);
      this.matchAt = Math.min(this.matchAt, item.count - 1);
      this.requestUpdate();
    }
    markRanges(ranges, ranges[this.matchAt]);
    return ranges[this.matchAt];
  }

  #handleInput(query: string): void {
    this.#query = query.trim();
    this.#forget();
    this.#pause = setTimeout(() => this.#search(), TYPING_PAUSE_MS);
  }

  #forget(): void {
    clearTimeout(this.#pause);
    this.#queries++;
    this.hits = undefined;
    this.searching = false;
  }

  #handleEvent(event: SessionEvent): void {
    if (!this.#query || "delegationId" in event && event.delegationId) return;
    if (event.type === "reloaded") this.#search();
    if (event.type === "item_removed") this.#take(this.hits?.filter(({ itemId }) => itemId !== event.itemId));
    if (event.type === "item" || event.type === "delta" || event.type === "tool_result") {
      this.#recount ??= setTimeout(() => this.#countLatest(), RECOUNT_MS);
    }
  }

  /** Gives nothing if the query has changed meanwhile. */
  async #findPart(from?: string): Promise<FoundPart | undefined> {
    const asked = this.#queries;
    const part = await this.store.run("history.findPart", { sessionId: this.session.id, query: this.#query, from });
    return asked === this.#queries ? part ?? { matches: [] } : undefined;
  }

  /** Shows the newest match as soon as it is known, and counts on from there. */
  async #search(): Promise<void> {
    this.#forget();
    this.#go(0, 0);
    this.searching = this.#query !== "";
    let from: string | undefined;
    while (this.searching) {
      const part = await this.#findPart(from);
      if (!part) return;
      from = part.next;
      this.searching = from !== undefined;
      this.#take(joined(this.hits ?? [], part.matches));
    }
  }

  async #countLatest(): Promise<void> {
    this.#recount = undefined;
    const part = this.isConnected && this.hits && await this.#findPart();
    if (part) this.#take(joined(part.matches, this.hits ?? []));
  }

  /** The current match stays so while it is among the hits. */
  #take(hits: ItemMatches[] | undefined): void {
    const current = this.hits?.[this.itemAt]?.itemId;
    const itemAt = hits?.findIndex(({ itemId }) => itemId === current) ?? -1;
    this.hits = hits;
    if (itemAt < 0) return void this.#go(0, 0);
    this.itemAt = itemAt;
    this.markMatches();
  }

  #step(by: 1 | -1): Promise<void> | void {
    const { hits, itemAt } = this;
    if (!hits && !this.searching) return this.#search();
    if (!hits?.length) return;
    this.markMatches();
    const matchAt = this.matchAt + by;
    if (matchAt < 0 || matchAt >= hits[itemAt]!.count) {
      const next = (itemAt + by + hits.length) % hits.length;
      return this.#go(next, by > 0 ? 0 : hits[next]!.count - 1);
    }
    if (!this.#row?.isConnected) return this.#go(itemAt, matchAt);
    this.matchAt = matchAt;
    this.#reveal();
  }

  async #go(itemAt: number, matchAt: number): Promise<void> {
    Object.assign(this, { itemAt, matchAt });
    this.#row = undefined;
    const itemId = this.hits?.[itemAt]?.itemId;
    const row = await this.showMatch(itemId);
    if (itemId !== this.hits?.[this.itemAt]?.itemId || !this.isConnected) return;
    this.#row = row;
    this.#reveal();
  }

  #reveal(): void {
    const box = this.markMatches()?.getBoundingClientRect();
    if (box?.height) this.bringIntoView(box.top);
  }

  get #status(): unknown {
    const t = this.t.chat.find;
    if (!this.hits?.length) return this.searching ? t.searching : this.hits ? t.none : nothing;
    const countOf = (items: ItemMatches[]): number => items.reduce((sum, { count }) => sum + count, 0);
    const position = this.searching ? t.positionSoFar : t.position;
    return position(countOf(this.hits.slice(0, this.itemAt)) + this.matchAt + 1, countOf(this.hits));
  }

  #close(): void {
    this.dispatchEvent(new Event("close"));
  }

  #handleKey(event: KeyboardEvent): void {
    if (isKey(event, "Escape")) this.#close();
    else if (isKey(event, "Enter") && event.target instanceof HTMLInputElement) this.#step(event.shiftKey ? -1 : 1);
    else return;
    event.stopPropagation();
  }

  override render(): TemplateResult {
    const t = this.t.chat.find;
    const disabled = !this.hits?.length;
    return html`
      <div class="toolbar" role="search" aria-label=${t.label} @keydown=${this.#handleKey}>
        ${textField({
          label: t.label,
          placeholder: t.label,
          value: "",
          class: "grow",
          onInput: (query) => this.#handleInput(query),
        })}
        <span class="hint" role="status">${this.#status}</span>
        ${iconButton({ label: t.older, icon: olderIcon, disabled, repeats: true, onClick: () => this.#step(1) })}
        ${iconButton({ label: t.newer, icon: newerIcon, disabled, repeats: true, onClick: () => this.#step(-1) })}
        ${iconButton({ label: this.t.shell.close, icon: closeIcon, onClick: () => this.#close() })}
      </div>
    `;
  }
}
define("dock-find", DockFind);
