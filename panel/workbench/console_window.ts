import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { ConsoleEntry } from "../../host/protocol/editor.ts";
import { consoleLine, consoleText } from "../../host/rules/console_text.ts";
import css from "../../styles/workbench/console.css?inline";
import rows from "../../styles/workbench/rows.css?inline";
import type { Context } from "../embed/types/elements.d.ts";
import { badge, button, hint, icon, type Severity, SEVERITY_ICONS } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { entryAfterKey, isKey } from "../kit/keys.ts";
import { StoreElement } from "../state/store_element.ts";
import { isAdding, SelectionEvent, startDrag } from "./selection.ts";

const MOST_ROWS = 999;

function contextOf(entry: ConsoleEntry): Context {
  const { path, line, code, message } = entry;
  const place = path && `${path.split("/").at(-1)}:${line}`;
  return { label: [code ?? message.split(":")[0]!.slice(0, 40), place].join(" ").trim(), text: consoleText([entry]) };
}

/** Unity's Console, as far as Editor.log tells it. */
export class DockConsoleWindow extends StoreElement {
  static override properties = { entries: { state: true }, selectedId: { state: true } };
  static override styles = styles(rows, css);
  declare private entries?: ConsoleEntry[];
  declare private selectedId?: string;
  readonly #hidden = new Set<Severity>();
  #loadedRevision?: number;

  get #shown(): ConsoleEntry[] {
    return (this.entries ?? []).filter(({ severity }) => !this.#hidden.has(severity)).slice(0, MOST_ROWS);
  }

  protected override async willUpdate(): Promise<void> {
    const isOnline = this.store.connection.get() === "online";
    const revision = isOnline ? this.store.host.get()?.editor?.unity?.consoleRevision : undefined;
    if (revision === this.#loadedRevision) return;
    this.#loadedRevision = revision;
    this.entries = await this.store.run("editor.console", {});
  }

  #select(entry: ConsoleEntry, attaching?: MouseEvent | KeyboardEvent): void {
    const { id, path, line } = entry;
    this.selectedId = id;
    const chip = attaching && { context: contextOf(entry), keep: isAdding(attaching) };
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
        @dragstart=${(event: DragEvent) => startDrag(event, contextOf(entry))}
      >
        ${icon(SEVERITY_ICONS[entry.severity], entry.severity)}
        <div class="grow">
          <div class="ellipsis">${consoleLine(entry)}</div>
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
    const shown = this.#shown;
    const tabStop = shown.find(({ id }) => id === this.selectedId) ?? shown[0];
    return html`
      <div class="toolbar">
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
