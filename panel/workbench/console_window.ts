import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { ConsoleEntry } from "../../host/protocol/editor.ts";
import { consoleLine } from "../../host/rules/console_text.ts";
import css from "../../styles/workbench/console.css?inline";
import rows from "../../styles/workbench/rows.css?inline";
import { badge, button, hint, icon, type Severity, SEVERITY_ICONS } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { entryAfterKey, isKey } from "../kit/keys.ts";
import { ConsoleElement } from "../unity/console_element.ts";
import { entryChip } from "../unity/error_chips.ts";
import { isAdding, SelectionEvent, startDrag } from "./selection.ts";

const MOST_ROWS = 999;

/** Unity's Console, as far as Editor.log tells it. */
export class DockConsoleWindow extends ConsoleElement {
  static override properties = { selectedId: { state: true } };
  static override styles = styles(rows, css);
  declare private selectedId?: string;
  readonly #hidden = new Set<Severity>();

  get #shown(): ConsoleEntry[] {
    return (this.entries ?? []).filter(({ severity }) => !this.#hidden.has(severity)).slice(0, MOST_ROWS);
  }

  #select(entry: ConsoleEntry, attaching?: MouseEvent | KeyboardEvent): void {
    const { id, path, line } = entry;
    this.selectedId = id;
    const chip = attaching && { context: entryChip(entry), keep: isAdding(attaching) };
    this.dispatchEvent(new SelectionEvent({ file: path ? { path, line } : undefined, ...chip }));
  }

  async #handleKey(entry: ConsoleEntry, event: KeyboardEvent): Promise<void> {
    if (isKey(event, "Enter") || isKey(event, " ")) {
      event.preventDefault();
      return this.#select(entry, event);
    }
    const shown = this.#shown;
    const next = entryAfterKey(event, shown, shown.indexOf(entry), "vertical");
    if (!next) return;
    this.#select(next);
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
  }

  #renderFilter(severity: Severity): TemplateResult {
    const count = this.entries?.filter((entry) => entry.severity === severity).length ?? 0;
    return button({
      label: this.t.editor.workbench.counts[severity](count),
      icon: SEVERITY_ICONS[severity],
      look: "flat",
      class: severity,
      pressed: !this.#hidden.has(severity),
      onClick: () => {
        if (!this.#hidden.delete(severity)) this.#hidden.add(severity);
        this.requestUpdate();
      },
    });
  }

  #renderEntry(entry: ConsoleEntry, isTabStop: boolean): TemplateResult {
    const isSelected = entry.id === this.selectedId;
    return html`
      <div
        class="entry row"
        role="option"
        draggable="true"
        tabindex=${isTabStop ? 0 : -1}
        aria-selected=${isSelected}
        @click=${(event: MouseEvent) => this.#select(entry, event)}
        @keydown=${(event: KeyboardEvent) => this.#handleKey(entry, event)}
        @dragstart=${(event: DragEvent) => startDrag(event, entryChip(entry))}
      >
        ${icon(SEVERITY_ICONS[entry.severity], entry.severity)}
        <div class="grow">
          <div class="ellipsis">${entry.isUnexplained ? this.t.editor.unity.unexplained : consoleLine(entry)}</div>
          ${entry.stack.slice(0, isSelected ? undefined : 1).map((frame) =>
            html`<div class="ellipsis dim">${frame}</div>`
          )}
        </div>
        ${entry.count > 1 ? badge(String(entry.count)) : nothing}
      </div>
    `;
  }

  override render(): TemplateResult {
    const { workbench: words, unity: unityWords } = this.t.editor;
    const logPath = this.store.host.get()?.editor?.unity?.logPath;
    const clear = (): unknown => this.store.run("editor.clearConsole", {});
    const shown = this.#shown;
    const tabStop = shown.find(({ id }) => id === this.selectedId) ?? shown[0];
    return html`
      <div class="toolbar">
        ${button({ label: unityWords.clear, title: unityWords.clearHint, look: "flat", onClick: clear })}
        <span class="grow ellipsis dim" title=${logPath ?? nothing}>${logPath}</span>
        ${(["info", "warning", "error"] as const).map((severity) => this.#renderFilter(severity))}
      </div>
      ${shown.length === 0 ? hint(logPath ? words.noEntries : unityWords.noLog) : html`
        <div class="entries" role="listbox" aria-label=${words.windows.console}>
          ${repeat(shown, ({ id }) => id, (entry) => this.#renderEntry(entry, entry === tabStop))}
        </div>
      `}
    `;
  }
}
define("dock-console-window", DockConsoleWindow);
