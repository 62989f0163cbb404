import { html, type TemplateResult } from "lit";
import closeIcon from "lucide-static/icons/x.svg?raw";
import css from "../../styles/kit/dialog.css?inline";
import { iconButton } from "./controls.ts";
import { define, DockElement, outermost, styles } from "./element.ts";
import { catchFocus, focusPlace } from "./focus.ts";
import { isImeKey } from "./keys.ts";

const showing = new Set<DockDialog>();

/** A modal window around its children, open for as long as it is rendered. Fires `close` to ask for its removal. */
export class DockDialog extends DockElement {
  static override properties = { label: {}, closeLabel: {} };
  static override styles = styles(css);
  declare label: string;
  declare closeLabel: string;
  #opener = focusPlace();

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    showing.delete(this);
    queueMicrotask(() => this.#opener[0]?.focus());
    requestAnimationFrame(() => catchFocus(this.#opener));
  }

  override firstUpdated(): void {
    this.show();
  }

  show(): void {
    if (!this.isConnected) return;
    showing.add(this);
    this.renderRoot.querySelector("dialog")?.showModal();
  }

  /** Hides it with all that is in it, until `show`. */
  setAside(): void {
    showing.delete(this);
    this.renderRoot.querySelector("dialog")?.close();
  }

  /** The event comes a moment late, by when one that was set aside may be showing again. */
  #handleClosed({ target }: { target: HTMLDialogElement }): void {
    if (showing.has(this) && !target.open) this.#close();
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
      <dialog aria-labelledby="title" @close=${this.#handleClosed} @keydown=${this.#handleKey}>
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

/** Takes a panel's dialogs out of the way. Gives what brings them back, if there were any. */
export function setDialogsAside(panel: DockElement): (() => void) | undefined {
  const dialogs = [...showing].filter((each) => outermost(each) === panel);
  for (const each of dialogs.toReversed()) each.setAside();
  return dialogs.length > 0 ? () => dialogs.forEach((each) => each.show()) : undefined;
}

export interface DialogOptions {
  label: string;
  closeLabel: string;
  onClose(): unknown;
}

export function dialog({ label, closeLabel, onClose }: DialogOptions, content: unknown): TemplateResult {
  return html`<dock-dialog .label=${label} .closeLabel=${closeLabel} @close=${onClose}>${content}</dock-dialog>`;
}
