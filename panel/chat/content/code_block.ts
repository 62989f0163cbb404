import { html, type PropertyValues, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import css from "../../../styles/chat/code.css?inline";
import contentCss from "../../../styles/chat/content.css?inline";
import syntaxCss from "../../../styles/chat/syntax.css?inline";
import { button } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { StoreElement } from "../../state/store_element.ts";
import { growingText } from "./growing_text.ts";

const PIECE_CHARACTERS = 2000;
const COPY_NOTE_MS = 1500;

/** Whole lines in pieces, so that the browser lays out only the last one as more arrives. */
function pieces(code: string): string[] {
  const all: string[] = [];
  for (let start = 0; start < code.length;) {
    const end = code.indexOf("\n", start + PIECE_CHARACTERS) + 1 || code.length;
    all.push(code.slice(start, end));
    start = end;
  }
  return all;
}

/** A block of code with a copy button, highlighted once it is whole. Fires `recolored` then. */
export class DockCode extends StoreElement {
  static override properties = {
    code: { attribute: false },
    language: {},
    streaming: { type: Boolean },
    highlighted: { state: true },
    copyLabel: { state: true },
  };
  static override styles = styles(contentCss, syntaxCss, css);
  declare code: string;
  declare language: string;
  declare streaming: boolean;
  declare private highlighted?: unknown;
  declare private copyLabel?: "copied" | "copyFailed";

  override willUpdate(changed: PropertyValues): void {
    if (!["code", "language", "streaming"].some((name) => changed.has(name))) return;
    this.highlighted = undefined;
    if (!this.streaming && this.language) this.#highlight();
  }

  async #highlight(): Promise<void> {
    const { code } = this;
    const { highlight } = await import("./highlight.ts");
    // A task for each block, so that a screenful of them makes no long one.
    await new Promise((resolve) => setTimeout(resolve));
    if (!this.isConnected) return;
    const highlighted = await highlight(code, this.language);
    // New nodes would drop what the reader has selected.
    while (getSelection()?.type === "Range" && getSelection()?.containsNode(this.#pre, true)) {
      await new Promise((resolve) => document.addEventListener("selectionchange", resolve, { once: true }));
    }
    if (code !== this.code || highlighted === code) return;
    this.highlighted = highlighted;
    await this.updateComplete;
    this.dispatchEvent(new Event("recolored", { bubbles: true, composed: true }));
  }

  get #pre(): HTMLElement {
    return this.renderRoot.querySelector("pre")!;
  }

  async #copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.code);
      this.copyLabel = "copied";
    } catch {
      this.copyLabel = "copyFailed";
    }
    setTimeout(() => this.copyLabel = undefined, COPY_NOTE_MS);
  }

  override render(): TemplateResult {
    const label = this.t.chat.content[this.copyLabel ?? "copy"];
    // deno-fmt-ignore
    const code = this.highlighted ??
      pieces(this.code).map((piece) => guard([piece], () => html`<code>${growingText(piece)}</code>`));
    // deno-fmt-ignore
    return html`
      <div class="row">
        <span class="grow ellipsis dim">${this.language}</span>
        ${button({ label, look: "flat", onClick: () => this.#copy() })}
      </div>
      <pre tabindex="0">${code}</pre>
    `;
  }
}
define("dock-code", DockCode);
