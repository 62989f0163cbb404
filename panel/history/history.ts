import { signal } from "@lit-labs/signals";
import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import restoreIcon from "lucide-static/icons/archive-restore.svg?raw";
import archiveIcon from "lucide-static/icons/archive.svg?raw";
import renameIcon from "lucide-static/icons/pencil.svg?raw";
import type { HistoryEntry, HistoryList } from "../../host/protocol/history.ts";
import css from "../../styles/history/history.css?inline";
import { loadTranscript } from "../chat/chat.ts";
import { harnessIcon } from "../harnesses/harness_icon.ts";
import { badge, button, hint, iconButton, idText, textField } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { entryAfterKey, isKey } from "../kit/keys.ts";
import { loadActions } from "../shell/load_actions.ts";
import { formatMoment } from "../state/format.ts";
import { matchSpans } from "../state/match_spans.ts";
import type { DockStore } from "../state/dock_store.ts";
import { StoreElement } from "../state/store_element.ts";
import { SessionCosts } from "../usage/session_costs.ts";

const PAGE_SIZE = 50;

/** The text with its first match of the query marked. */
function marked(text: string, query: string): unknown {
  const [first] = matchSpans(query, text);
  return first ? [text.slice(0, first[0]), html`<mark>${text.slice(...first)}</mark>`, text.slice(first[1])] : text;
}

/** What the next History view of a store opens with. */
const firstQueries = new WeakMap<DockStore, string>();

export function showSearch(store: DockStore, query: string): void {
  firstQueries.set(store, query);
  store.view.set("history");
}

/** This project's sessions, with search, rename and archive. */
export class DockHistory extends StoreElement {
  static override styles = styles(css);
  #filter = signal({ query: "", archived: false, limit: PAGE_SIZE });
  #found = signal<HistoryList & { query: string } | undefined>(undefined);
  #costs = new SessionCosts();
  #basis = "";
  #loading?: Promise<void>;
  #stale = false;
  #firstQuery = "";

  override connectedCallback(): void {
    super.connectedCallback();
    this.#firstQuery = firstQueries.get(this.store) ?? "";
    if (firstQueries.delete(this.store)) this.#narrow({ query: this.#firstQuery });
  }

  override willUpdate(): void {
    const { history, tabs } = this.store.host.get()!;
    const filter = this.#filter.get();
    // A search finds more as the index grows, and a tab that has a title is a session that may have changed.
    const basis = JSON.stringify([filter, filter.query && history, tabs.filter(({ title }) => title)]);
    if (basis !== this.#basis) this.#reload();
    this.#basis = basis;
  }

  override firstUpdated(): void {
    this.#searchField.focus();
    // A page's first date takes tens of milliseconds to format, which are spent while the host reads the list.
    formatMoment(0, this.store.language.get());
  }

  get #searchField(): HTMLInputElement {
    return this.renderRoot.querySelector("input")!;
  }

  /** One request at a time: what is typed meanwhile goes into the next. */
  #reload(): Promise<void> {
    this.#stale = true;
    return this.#loading ??= this.#loadWhileStale().finally(() => this.#loading = undefined);
  }

  async #loadWhileStale(): Promise<void> {
    while (this.#stale) {
      this.#stale = false;
      const filter = this.#filter.get();
      const found = await this.store.run("history.list", filter);
      this.#found.set({ query: filter.query, entries: [], hasMore: false, ...found });
    }
  }

  #narrow(change: { query?: string; archived?: boolean; limit?: number }): void {
    this.#filter.set({ ...this.#filter.get(), limit: PAGE_SIZE, ...change });
  }

  /** The button moves out of view or goes, so the first new entry takes the focus. */
  async #showMore(shown: number): Promise<void> {
    this.#narrow({ limit: shown * 2 });
    await this.#reload();
    await this.updateComplete;
    this.renderRoot.querySelectorAll<HTMLElement>(".entry")[shown]?.focus();
  }

  #showArchive(): void {
    this.#narrow({ archived: true });
    this.#searchField.focus();
  }

  async #openFirst(): Promise<void> {
    await this.#loading;
    const first = this.#found.get()?.entries[0];
    if (first) this.store.openSession(first.id);
  }

  async #rename(entry: HistoryEntry): Promise<void> {
    await (await loadActions()).renameSession(this, entry);
    this.#reload();
  }

  async #archive({ id, archived }: HistoryEntry): Promise<void> {
    await this.store.run("history.archive", { sessionId: id, archived: !archived });
    this.#searchField.focus({ preventScroll: true });
    this.#reload();
  }

  #handleKey(event: KeyboardEvent): void {
    if (event.target === this.#searchField && !isKey(event, "ArrowDown")) return;
    const stops = [this.#searchField, ...this.renderRoot.querySelectorAll<HTMLElement>(".entry")];
    const current = stops.indexOf(event.target as HTMLElement);
    if (current >= 0) entryAfterKey(event, stops, current, "vertical")?.focus();
  }

  #renderRanOn({ harness, modelId }: HistoryEntry): unknown {
    if (!harness) return nothing;
    return html`<span class="row hint ran-on">
      ${harnessIcon(harness)}<span class="ellipsis name">${this.store.harness(harness).displayName}</span>
      ${modelId ? idText(modelId) : nothing}
    </span>`;
  }

  #renderEntry(entry: HistoryEntry, query: string, cost?: string): TemplateResult {
    const { store, t } = this;
    const words = t.shell.historyView;
    const title = entry.title || t.shell.untitled;
    const isOpen = store.host.get()!.tabs.some(({ id }) => id === entry.id);
    const { id, snippet, archived, updatedAt } = entry;
    const archive = iconButton({
      label: archived ? words.unarchive : words.archive,
      icon: archived ? restoreIcon : archiveIcon,
      onClick: () => this.#archive(entry),
    });
    return html`
      <li class="row">
        <button class="entry grow" title=${title} @click=${() => store.openSession(id)}>
          <span class="ellipsis">${marked(title, query)}</span>
          ${snippet && snippet !== title ? html`<span class="snippet hint">${marked(snippet, query)}</span>` : nothing}
          <span class="row hint">
            ${formatMoment(updatedAt, store.language.get())}${cost && ` · ${cost}`} ${isOpen
              ? badge(words.open, "info")
              : nothing}
          </span>
          ${this.#renderRanOn(entry)}
        </button>
        ${iconButton({ label: t.shell.rename, icon: renameIcon, onClick: () => this.#rename(entry) })}
        ${archive}
      </li>
    `;
  }

  #renderEntries(): TemplateResult {
    const words = this.t.shell.historyView;
    const found = this.#found.get();
    if (!found) return hint(this.t.shell.loading);
    const { entries, query, hasMore, matchInArchive } = found;
    const noMatchAtAll = this.store.host.get()!.history?.indexing ? words.noMatchYet : words.noMatch;
    const noMatch = matchInArchive ? words.onlyArchived : noMatchAtAll;
    const none = query ? noMatch(query) : this.#filter.get().archived ? words.noneArchived : words.empty;
    const { length } = entries;
    const costOf = this.#costs.of(this.store, entries);
    return html`
      <p role="status" class=${length > 0 ? "visually-hidden" : "hint"}>${length > 0 ? words.found(length) : none}</p>
      ${matchInArchive
        ? button({ label: words.showArchivedMatches, class: "more", onClick: () => this.#showArchive() })
        : nothing}
      <ul @pointerover=${loadTranscript} @focusin=${loadTranscript}>
        ${repeat(entries, ({ id }) => id, (entry) => this.#renderEntry(entry, query, costOf(entry.id)))}
      </ul>
      ${hasMore ? button({ label: words.showMore, class: "more", onClick: () => this.#showMore(length) }) : nothing}
    `;
  }

  #renderProgress(): unknown {
    const indexing = this.store.host.get()!.history?.indexing;
    if (!indexing) return nothing;
    return html`
      <label class="toolbar hint">
        ${this.t.shell.historyView.indexing(indexing.done, indexing.total)}
        <progress class="grow" max=${indexing.total} value=${indexing.done}></progress>
      </label>
    `;
  }

  override render(): TemplateResult {
    const words = this.t.shell.historyView;
    const { archived } = this.#filter.get();
    return html`
      <div class="toolbar" @keydown=${this.#handleKey}>
        ${textField({
          label: words.search,
          placeholder: words.search,
          type: "search",
          class: "grow",
          value: this.#firstQuery,
          onInput: (query) => this.#narrow({ query: query.trim() }),
          onEnter: () => this.#openFirst(),
        })}
        ${button({
          label: words.archived,
          look: "flat",
          pressed: archived,
          onClick: () => this.#narrow({ archived: !archived }),
        })}
      </div>
      <div class="entries" @keydown=${this.#handleKey}>${this.#renderEntries()}</div>
      ${this.#renderProgress()}
    `;
  }
}
define("dock-history", DockHistory);
