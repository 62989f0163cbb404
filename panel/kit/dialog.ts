import { html, type TemplateResult } from "lit";
import closeIcon from "lucide-static/icons/x.svg?raw";
import css from "../../styles/kit/dialog.css?inline";
import { iconButton } from "./controls.ts";
import { define, DockElement, styles } from "./element.ts";
import { catchFocus, focusPlace } from "./focus.ts";
import { isImeKey } from "./keys.ts";

/** A modal window around its children, open for as long as it is rendered. Fires `close` to ask for its removal. */
export class DockDialog extends DockElement {
  static override properties = { label: {}, closeLabel: {} };
  static override styles = styles(css);
  declare label: string;
  declare closeLabel: string;
  #opener = focusPlace();

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    queueMicrotask(() => this.#opener[0]?.focus());
    requestAnimationFrame(() => catchFocus(this.#opener));
  }

  override firstUpdated(): void {
    this.renderRoot.querySelector("dialog")?.showModal();
  }

  #close = (): boolean => this.dispatchEvent(new Event("close"));

  #handleKey(event: KeyboardEvent): void {
    // Keys pressed here are not shortcuts of whatever lies behind.
    event.stopPropagation();
    if (event.key === "Escape" && isImeKey(event)) event.preventDefault();
  }

  override render(): TemplateResult {
    // The title bar comes last so that the first control of the content gets the focus.
    return html`
      <dialog aria-labelledby="title" @close=${this.#close} @keydown=${this.#handleKey}>
        <div class="stack"><slot></slot></div>
        <div class="toolbar">
          <h2 id="title" class="grow ellipsis">${this.label}</h2>
          ${iconButton({ label: this.closeLabel, icon: closeIcon, onClick: this.#close })}
        </div>
      </dialog>
    `;
  }
}
define("dock-dialog", DockDialog);

export interface DialogOptions {
  label: string;
  closeLabel: string;
  onClose(): unknown;
}

export function dialog({ label, closeLabel, onClose }: DialogOptions, content: unknown): TemplateResult {
  return html`<dock-dialog .label=${label} .closeLabel=${closeLabel} @close=${onClose}>${content}</dock-dialog>`;
}
