import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import type { TextItem } from "../../../host/protocol/items.ts";
import { foldout } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { StoreElement } from "../../state/store_element.ts";
import "../markdown/markdown.ts";

/** The model's thinking, which is drawn only once opened. */
export class DockThinking extends StoreElement {
  static override properties = { item: { attribute: false }, found: { type: Boolean }, open: { state: true } };
  declare item: TextItem;
  declare found: boolean;
  declare private open: boolean;

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("found") && this.found) this.open = true;
  }

  override render(): TemplateResult {
    const { text, streaming } = this.item;
    return foldout(
      { label: this.t.chat.transcript.thinking, open: this.open, onToggle: (open) => this.open = open },
      this.open
        ? html`<dock-markdown .store=${this.store} .text=${text} .streaming=${streaming}></dock-markdown>`
        : nothing,
    );
  }
}
define("dock-thinking", DockThinking);
