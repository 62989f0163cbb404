import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import { PacedElement } from "./pace.ts";

/** Long content that shows its start until asked for the rest. */
export class FoldableElement extends PacedElement {
  static override properties: PropertyDeclarations = { unfolded: { type: Boolean } };
  declare unfolded: boolean;

  protected foldButton(lines: number): TemplateResult {
    const t = this.t.chat.content;
    return html`
      <button type="button" class="fold" aria-expanded=${Boolean(this.unfolded)}
        @click=${() => this.unfolded = !this.unfolded}>${this.unfolded ? t.showLess : t.showAll(lines)}</button>
    `;
  }
}
