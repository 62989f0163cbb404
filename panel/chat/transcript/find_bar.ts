import { html, nothing, type TemplateResult } from "lit";
import newerIcon from "lucide-static/icons/chevron-down.svg?raw";
import olderIcon from "lucide-static/icons/chevron-up.svg?raw";
import closeIcon from "lucide-static/icons/x.svg?raw";
import type { ItemMatches } from "../../../host/protocol/history.ts";
import { iconButton, textField } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { isKey } from "../../kit/keys.ts";
import { SessionElement } from "../../state/store_element.ts";
import { markRanges, rangesOf } from "./match_marks.ts";

const TYPING_PAUSE_MS = 150;

/** Searches the whole conversation, from its newest message back. Fires `close`. */
export class DockFind extends SessionElement {
  static override properties = { hits: { state: true }, itemAt: { state: true }, matchAt: { state: true } };
  /** Draws an item and gives its row. */
  declare showMatch: (itemId: string | undefined) => Promise<Element | undefined>;
  declare bringIntoView: (clientY: number) => void;
  /** Newest first; absent until the query has been answered. */
  declare private hits?: ItemMatches[];
  declare private itemAt: number;
  /** Within that item, counted from its last match. */
  declare private matchAt: number;
  #query = "";
  #row?: Element;
  #pause?: ReturnType<typeof setTimeout>;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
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
    this.hits = undefined;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#search(), TYPING_PAUSE_MS);
  }

  async #search(): Promise<void> {
    clearTimeout(this.#pause);
    const query = this.#query;
    const found = query ? await this.store.run("history.find", { sessionId: this.session.id, query }) : undefined;
    if (query !== this.#query || !this.isConnected) return;
    this.hits = found?.toReversed();
    await this.#go(0, 0);
  }

  #step(by: 1 | -1): Promise<void> | void {
    const { hits, itemAt } = this;
    // With none so far, a reply may have brought one since.
    if (!hits?.length) return this.#search();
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
    const item = this.hits?.[itemAt];
    const row = await this.showMatch(item?.itemId);
    if (item !== this.hits?.[this.itemAt] || !this.isConnected) return;
    this.#row = row;
    this.#reveal();
  }

  #reveal(): void {
    const box = this.markMatches()?.getBoundingClientRect();
    if (box?.height) this.bringIntoView(box.top);
  }

  get #status(): unknown {
    const t = this.t.chat.find;
    if (!this.hits?.length) return this.hits ? t.none : nothing;
    const countOf = (items: ItemMatches[]): number => items.reduce((sum, { count }) => sum + count, 0);
    return t.position(countOf(this.hits.slice(0, this.itemAt)) + this.matchAt + 1, countOf(this.hits));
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
        ${iconButton({ label: t.older, icon: olderIcon, disabled, onClick: () => this.#step(1) })}
        ${iconButton({ label: t.newer, icon: newerIcon, disabled, onClick: () => this.#step(-1) })}
        ${iconButton({ label: this.t.shell.close, icon: closeIcon, onClick: () => this.#close() })}
      </div>
    `;
  }
}
define("dock-find", DockFind);
