import { html, nothing, type TemplateResult } from "lit";
import newerIcon from "lucide-static/icons/chevron-down.svg?raw";
import olderIcon from "lucide-static/icons/chevron-up.svg?raw";
import closeIcon from "lucide-static/icons/x.svg?raw";
import { iconButton, textField } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { isKey } from "../../kit/keys.ts";
import { SessionElement } from "../../state/store_element.ts";
import { markRanges, rangesOf } from "./match_marks.ts";

const TYPING_PAUSE_MS = 150;

/** Searches the whole conversation, from its newest message back. Fires `close`. */
export class DockFind extends SessionElement {
  static override properties = { matchIds: { state: true }, position: { state: true } };
  /** Draws an item and gives its row. */
  declare showMatch: (itemId: string | undefined) => Promise<Element | undefined>;
  declare bringIntoView: (clientY: number) => void;
  /** Item ids, newest first; absent until the query has been answered. */
  declare private matchIds?: string[];
  declare private position: number;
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

  markMatches(): Range[] {
    const ranges = this.#row && this.#query ? rangesOf(this.#query, this.#row) : [];
    markRanges(ranges);
    return ranges;
  }

  #handleInput(query: string): void {
    this.#query = query.trim();
    this.matchIds = undefined;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#search(), TYPING_PAUSE_MS);
  }

  async #search(): Promise<void> {
    clearTimeout(this.#pause);
    const query = this.#query;
    const ids = query ? await this.store.run("history.find", { sessionId: this.session.id, query }) : undefined;
    if (query !== this.#query || !this.isConnected) return;
    this.matchIds = ids?.toReversed();
    await this.#go(0);
  }

  #step(by: number): void {
    // With none so far, a reply may have brought one since.
    if (!this.matchIds?.length) this.#search();
    else this.#go((this.position + by + this.matchIds.length) % this.matchIds.length);
  }

  async #go(position: number): Promise<void> {
    this.position = position;
    const id = this.matchIds?.[position];
    const row = await this.showMatch(id);
    if (id !== this.matchIds?.[this.position] || !this.isConnected) return;
    this.#row = row;
    const box = this.markMatches()[0]?.getBoundingClientRect();
    if (box?.height) this.bringIntoView(box.top);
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
    const total = this.matchIds?.length;
    return html`
      <div class="toolbar" role="search" aria-label=${t.label} @keydown=${this.#handleKey}>
        ${textField({
          label: t.label,
          placeholder: t.label,
          value: "",
          class: "grow",
          onInput: (query) => this.#handleInput(query),
        })}
        <span class="hint" role="status">
          ${total === undefined ? nothing : total ? t.position(this.position + 1, total) : t.none}
        </span>
        ${iconButton({ label: t.older, icon: olderIcon, disabled: !total, onClick: () => this.#step(1) })}
        ${iconButton({ label: t.newer, icon: newerIcon, disabled: !total, onClick: () => this.#step(-1) })}
        ${iconButton({ label: this.t.shell.close, icon: closeIcon, onClick: () => this.#close() })}
      </div>
    `;
  }
}
define("dock-find", DockFind);
