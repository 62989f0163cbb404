import { signal } from "@lit-labs/signals";
import { html, nothing } from "lit";
import type { SlashCommand } from "../../../host/protocol/models.ts";
import { isKey } from "../../kit/keys.ts";
import type { DockStore } from "../../state/dock_store.ts";
import { findTrigger, suggestCommands, suggestFiles, type Suggestion, type Trigger } from "./completion.ts";

/** The list that completes `@` and `/` in a text box. */
export class Completer {
  readonly #suggestions = signal<Suggestion[]>([]);
  /** -1 while the list holds nothing that Enter would take. */
  readonly #active = signal(0);
  #trigger?: Trigger;
  /** Set while the list is behind the typing. */
  #search?: Promise<void>;
  /** The text up to a mention that is over: what is typed on from there is prose. */
  #finished?: string;

  constructor(
    private readonly store: () => DockStore,
    private readonly commands: () => SlashCommand[],
    private readonly box: () => HTMLTextAreaElement,
    private readonly onEdit: () => void,
    /** Gets an Enter that turned out not to be the list's. */
    private readonly onEnter: (event: KeyboardEvent) => void,
  ) {}

  get isOpen(): boolean {
    return this.#suggestions.get().length > 0;
  }

  /** The id of the highlighted option, if there is one. */
  get activeId(): string | undefined {
    return this.isOpen && this.#active.get() >= 0 ? `suggestion-${this.#active.get()}` : undefined;
  }

  /** Looks at the word at the caret again. */
  refresh(): void {
    const { value, selectionStart } = this.box();
    const trigger = this.#trigger = findTrigger(value, selectionStart);
    const isProse = trigger && /\s/.test(trigger.query) && this.#finished !== undefined &&
      trigger.start < this.#finished.length && value.startsWith(this.#finished);
    if (!trigger || isProse) return this.close();
    this.#search = this.#finished = undefined;
    if (trigger.kind === "command") {
      return this.#show(suggestCommands(this.commands(), trigger.query));
    }
    this.#search = this.store().run("files.search", { query: trigger.query, sessionId: this.store().session.get()?.id })
      .then((paths = []) => {
        if (trigger !== this.#trigger) return;
        this.#search = undefined;
        this.#show(suggestFiles(paths, trigger.query, value.charAt(trigger.start - 1)));
        if (!this.isOpen) this.#finished = value.slice(0, selectionStart);
      });
  }

  close(): void {
    this.#trigger = undefined;
    if (this.isOpen) this.#show([]);
  }

  /** Returns whether the key was the list's. */
  handleKey(event: KeyboardEvent): boolean {
    const suggestions = this.#suggestions.get();
    const active = this.#active.get();
    if (!this.#trigger || !this.isOpen || event.shiftKey || event.ctrlKey || event.metaKey) return false;
    if (isKey(event, "ArrowDown")) this.#active.set((active + 1) % suggestions.length);
    else if (isKey(event, "ArrowUp")) this.#active.set((active > 0 ? active : suggestions.length) - 1);
    else if (isKey(event, "Escape")) this.#finish();
    else if (isKey(event, "Tab") || (isKey(event, "Enter") && (this.#search || this.#forEnter))) this.#acceptBy(event);
    else return false;
    return true;
  }

  #show(suggestions: Suggestion[]): void {
    this.#suggestions.set(suggestions);
    this.#active.set(suggestions[0]?.isLoose ? -1 : 0);
  }

  /** The highlighted option, unless it has been typed in full. */
  get #forEnter(): Suggestion | undefined {
    const suggestion = this.#suggestions.get()[this.#active.get()];
    return this.box().value.slice(this.#trigger?.start) === suggestion?.text.trim() ? undefined : suggestion;
  }

  #finish(): void {
    this.#finished = this.box().value.slice(0, this.box().selectionStart);
    this.close();
  }

  /** A quick typist is ahead of the list, and means the best match for all that was typed. */
  async #acceptBy(event: KeyboardEvent): Promise<void> {
    const trigger = this.#trigger;
    await this.#search;
    if (event.key === "Tab") this.#accept(this.#suggestions.get()[Math.max(0, this.#active.get())]);
    else if (this.#forEnter) this.#accept(this.#forEnter);
    else if (trigger === this.#trigger) this.onEnter(event);
  }

  #accept(suggestion: Suggestion | undefined): void {
    if (!suggestion || !this.#trigger) return;
    this.box().setRangeText(suggestion.text, this.#trigger.start, this.#trigger.end, "end");
    this.#finish();
    this.onEdit();
  }

  render(label: string): unknown {
    if (!this.isOpen) return nothing;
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
