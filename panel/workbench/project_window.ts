import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { FolderEntry } from "../../host/protocol/editor.ts";
import rows from "../../styles/workbench/rows.css?inline";
import css from "../../styles/workbench/project.css?inline";
import { hint, icon, textField } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { entryAfterKey, isKey } from "../kit/keys.ts";
import { StoreElement } from "../state/store_element.ts";
import { fileIcon, folderIcon } from "./file_icons.ts";
import type { FileWatcher } from "./file_watcher.ts";
import { isAdding, SelectionEvent, startDrag } from "./selection.ts";

interface Row extends FolderEntry {
  level: number;
}

const parentOf = (path: string): string => path.split("/").slice(0, -1).join("/");

/** The project's file tree, or the files that match a search. */
export class DockProjectWindow extends StoreElement {
  static override properties = { selected: { state: true }, found: { state: true } };
  static override styles = styles(rows, css);
  declare watcher: FileWatcher;
  declare private selected?: string;
  declare private found?: string[];
  /** The entries of each open folder. */
  readonly #open = new Map<string, FolderEntry[]>();
  #query = "";

  protected override async firstUpdated(): Promise<void> {
    await this.#expand("");
    if (this.#open.get("")?.some(({ path }) => path === "Assets")) await this.#expand("Assets");
  }

  get #rows(): Row[] {
    const below = (folder: string, level: number): Row[] =>
      (this.#open.get(folder) ?? []).flatMap((entry) => [{ ...entry, level }, ...below(entry.path, level + 1)]);
    return this.found?.map((path) => ({ path, name: path.split("/").at(-1)!, isFolder: false, level: 1 })) ??
      below("", 1);
  }

  async #expand(folder: string): Promise<void> {
    this.#open.set(folder, []);
    await this.#watch();
    await this.#load(folder);
  }

  #toggle(folder: string): void {
    if (!this.#open.delete(folder)) return void this.#expand(folder);
    this.#watch();
    this.requestUpdate();
  }

  #watch(): Promise<void> {
    return this.watcher.watch(this, [...this.#open.keys()], (folder) => this.#load(folder));
  }

  async #load(path: string): Promise<void> {
    // A folder that has gone leaves its parent's list as well.
    const entries = await this.store.call("files.list", { path }).catch(() => []);
    if (this.#open.has(path)) this.#open.set(path, entries);
    this.requestUpdate();
  }

  async #search(query: string): Promise<void> {
    this.#query = query;
    const found = query.trim() ? await this.store.run("files.search", { query }) : undefined;
    if (query === this.#query) this.found = found;
  }

  #activate({ path, isFolder }: Row, event: MouseEvent | KeyboardEvent): void {
    this.selected = path;
    if (isFolder) this.#toggle(path);
    else this.dispatchEvent(new SelectionEvent({ file: { path }, context: { path }, keep: isAdding(event) }));
  }

  async #moveTo(row: Row | undefined): Promise<void> {
    if (!row) return;
    this.selected = row.path;
    if (!row.isFolder) this.dispatchEvent(new SelectionEvent({ file: { path: row.path } }));
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
  }

  #handleKey(row: Row, event: KeyboardEvent): void {
    const rows = this.#rows;
    const index = rows.findIndex(({ path }) => path === row.path);
    const isOpen = this.#open.has(row.path);
    if (isKey(event, "Enter") || isKey(event, " ")) this.#activate(row, event);
    else if (row.isFolder && isKey(event, isOpen ? "ArrowLeft" : "ArrowRight")) this.#toggle(row.path);
    else if (isKey(event, "ArrowLeft")) this.#moveTo(rows.find(({ path }) => path === parentOf(row.path)));
    else if (isKey(event, "ArrowRight") && isOpen) this.#moveTo(rows[index + 1]);
    else return void this.#moveTo(entryAfterKey(event, rows, index, "vertical"));
    event.preventDefault();
  }

  protected override updated(): void {
    for (const row of this.renderRoot.querySelectorAll<HTMLElement>("[aria-level]")) {
      row.style.setProperty("--level", row.ariaLevel);
    }
  }

  #renderRow(row: Row, isTabStop: boolean): TemplateResult {
    const { path, name, isFolder } = row;
    const isOpen = this.#open.has(path);
    return html`
      <div
        class="entry row"
        role="treeitem"
        title=${path}
        tabindex=${isTabStop ? 0 : -1}
        draggable=${String(!isFolder)}
        aria-level=${row.level}
        aria-selected=${path === this.selected}
        aria-expanded=${isFolder ? isOpen : nothing}
        @click=${(event: MouseEvent) => this.#activate(row, event)}
        @dblclick=${() => isFolder || this.store.openFile(path)}
        @keydown=${(event: KeyboardEvent) => this.#handleKey(row, event)}
        @dragstart=${(event: DragEvent) => startDrag(event, { path })}
      >
        ${icon(isFolder ? folderIcon(isOpen) : fileIcon(name), isFolder ? "folder" : "file")}
        <span class="ellipsis">${name} ${this.found && html`<span class="dim">${parentOf(path)}</span>`}</span>
      </div>
    `;
  }

  override render(): TemplateResult {
    const words = this.t.editor.workbench;
    const rows = this.#rows;
    const tabStop = rows.find(({ path }) => path === this.selected) ?? rows[0];
    return html`
      <div class="toolbar">
        ${textField({
          type: "search",
          class: "grow",
          label: words.searchFiles,
          placeholder: words.searchFiles,
          value: "",
          onInput: (query) => this.#search(query),
        })}
      </div>
      ${rows.length === 0 ? hint(words.noFiles) : html`
        <div class="entries" role="tree" aria-label=${words.windows.project}>
          ${repeat(rows, ({ path }) => path, (row) => this.#renderRow(row, row === tabStop))}
        </div>
      `}
    `;
  }
}
define("dock-project-window", DockProjectWindow);
