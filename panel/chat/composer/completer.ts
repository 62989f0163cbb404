import { signal } from "@lit-labs/signals";
import { html, nothing } from "lit";
import type { SlashCommand } from "../../../host/protocol/models.ts";
import { isKey } from "../../kit/keys.ts";
import type { DockStore } from "../../state/dock_store.ts";
import { findTrigger, suggestCommands, suggestFile, type Suggestion, type Trigger } from "./completion.ts";

/** The list that completes `@` and `/` in a text box. */
export class Completer {
  readonly #suggestions = signal<Suggestion[]>([]);
  readonly #active = signal(0);
  #trigger?: Trigger;
  #search?: Promise<void>;

  constructor(
    private readonly store: () => DockStore,
    private readonly commands: () => SlashCommand[],
    private readonly box: () => HTMLTextAreaElement,
    private readonly onEdit: () => void,
  ) {}

  /** The id of the highlighted option, while the list shows. */
  get activeId(): string | undefined {
    return this.#suggestions.get().length > 0 ? `suggestion-${this.#active.get()}` : undefined;
  }

  /** Looks at the word at the caret again. */
  refresh(): void {
    const { value, selectionStart } = this.box();
    const trigger = this.#trigger = findTrigger(value, selectionStart);
    if (!trigger) return this.close();
    if (trigger.kind === "command") {
      return this.#show(suggestCommands(this.commands(), trigger.query));
    }
    this.#search = this.store().run("files.search", { query: trigger.query, sessionId: this.store().session.get()?.id })
      .then((paths = []) => {
        if (trigger === this.#trigger) {
          this.#show(paths.map((path) => suggestFile(path, value.charAt(trigger.start - 1))));
        }
      });
  }

  close(): void {
    this.#trigger = undefined;
    if (this.activeId) this.#show([]);
  }

  /** Returns whether the key was the list's. */
  handleKey(event: KeyboardEvent): boolean {
    const suggestions = this.#suggestions.get();
    const active = this.#active.get();
    if (!this.#trigger || !this.activeId || event.shiftKey || event.ctrlKey || event.metaKey) return false;
    const typedInFull = this.box().value.slice(this.#trigger.start) === suggestions[active]?.text.trim();
    if (isKey(event, "ArrowDown")) this.#active.set((active + 1) % suggestions.length);
    else if (isKey(event, "ArrowUp")) this.#active.set((active || suggestions.length) - 1);
    else if (isKey(event, "Escape")) this.close();
    else if (isKey(event, "Tab") || (isKey(event, "Enter") && !typedInFull)) this.#acceptActive();
    else return false;
    return true;
  }

  #show(suggestions: Suggestion[]): void {
    this.#suggestions.set(suggestions);
    this.#active.set(0);
  }

  /** A quick typist is ahead of the list, and means the best match for all that was typed. */
  async #acceptActive(): Promise<void> {
    await this.#search;
    this.#accept(this.#suggestions.get()[this.#active.get()]);
  }

  #accept(suggestion: Suggestion | undefined): void {
    if (!suggestion || !this.#trigger) return;
    this.box().setRangeText(suggestion.text, this.#trigger.start, this.#trigger.end, "end");
    this.close();
    this.onEdit();
  }

  render(label: string): unknown {
    if (!this.activeId) return nothing;
    return html`
      <ul id="suggestions" role="listbox" tabindex="0" aria-label=${label}
        @mousedown=${(event: Event) => event.preventDefault()}>
        ${this.#suggestions.get().map((suggestion, index) =>
          html`
            <li id="suggestion-${index}" class="row" role="option" aria-selected=${index === this.#active.get()}
              title=${suggestion.detail} @click=${() => this.#accept(suggestion)}>
              <span class="ellipsis">${suggestion.label}</span>
              <span class="detail ellipsis grow">${suggestion.detail}</span>
            </li>
          `
        )}
      </ul>
    `;
  }
}
