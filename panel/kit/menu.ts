import { html, type TemplateResult } from "lit";
import menuIcon from "lucide-static/icons/ellipsis-vertical.svg?raw";
import css from "../../styles/kit/menu.css?inline";
import { icon } from "./controls.ts";
import { define, DockElement, styles } from "./element.ts";
import { entryAfterKey } from "./keys.ts";
import { oneAction } from "./one_action.ts";

export interface MenuItem {
  label: string;
  onSelect(): unknown;
  disabled?: boolean;
  /** Why it cannot be chosen. */
  reason?: string;
}

/** A button that opens a menu; Unity's ⋮ unless it is given an icon. */
export class DockMenu extends DockElement {
  static override properties = { label: {}, icon: { attribute: false }, items: { attribute: false } };
  static override styles = styles(css);
  declare label: string;
  declare icon?: string;
  declare items: MenuItem[];

  get #menu(): HTMLElement {
    return this.renderRoot.querySelector("[popover]")!;
  }

  get #enabledItems(): HTMLElement[] {
    return [...this.#menu.querySelectorAll<HTMLElement>(":enabled")];
  }

  #place({ newState }: ToggleEvent): void {
    if (newState !== "open") return;
    const { right, bottom } = this.getBoundingClientRect();
    const { style, offsetWidth, offsetHeight } = this.#menu;
    style.right = `${document.documentElement.clientWidth - Math.max(right, offsetWidth + 4)}px`;
    style.top = `${Math.max(0, Math.min(bottom, innerHeight - offsetHeight))}px`;
    this.#enabledItems[0]?.focus();
  }

  #handleKey(event: KeyboardEvent): void {
    event.stopPropagation();
    if (event.key === "Tab") this.#menu.hidePopover();
    const items = this.#enabledItems;
    entryAfterKey(event, items, items.indexOf(event.target as HTMLElement), "vertical")?.focus();
  }

  #select(item: MenuItem): void {
    this.#menu.hidePopover();
    item.onSelect();
  }

  override render(): TemplateResult {
    return html`
      <button class="button flat icon-only" popovertarget="menu" aria-haspopup="menu" aria-label=${this.label}
        title=${this.label}>${icon(this.icon ?? menuIcon)}</button>
      <div id="menu" popover role="menu" aria-label=${this.label} @toggle=${this.#place} @keydown=${this.#handleKey}>
        ${this.items.map((item) =>
          html`
            <button role="menuitem" class="ellipsis" tabindex="-1" ?disabled=${item.disabled || item.reason}
              @pointermove=${(event: Event) => (event.target as HTMLElement).focus()}
              @click=${oneAction(() => this.#select(item))}>${item.label}${item.reason && html`
                <small>${item.reason}</small>
              `}</button>
          `
        )}
      </div>
    `;
  }
}
define("dock-menu", DockMenu);
