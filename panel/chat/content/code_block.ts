import { html, type PropertyValues, type TemplateResult } from "lit";
import css from "../../../styles/chat/code.css?inline";
import contentCss from "../../../styles/chat/content.css?inline";
import syntaxCss from "../../../styles/chat/syntax.css?inline";
import { button } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { StoreElement } from "../../state/store_element.ts";
import { longText } from "./long_text.ts";
import { pace } from "./pace.ts";

const COPY_NOTE_MS = 1500;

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
    await pace(code.length);
    if (!this.isConnected) return;
    const highlighted = await highlight(code, this.language);
    if (!highlighted) return;
    await pace(code.length);
    // New nodes would drop what the reader has selected.
    while (getSelection()?.type === "Range" && getSelection()?.containsNode(this.#pre, true)) {
      await new Promise((resolve) => document.addEventListener("selectionchange", resolve, { once: true }));
    }
    if (code !== this.code) return;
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
    return html`
      <div class="row">
        <span class="grow ellipsis dim">${this.language.slice(0, 200)}</span>
        ${button({ label, look: "flat", onClick: () => this.#copy() })}
      </div>
      <pre class="unwrapped" tabindex="0"><code>${this.highlighted ?? longText(this.code)}</code></pre>
    `;
  }
}
define("dock-code", DockCode);
