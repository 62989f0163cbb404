import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import deleteIcon from "lucide-static/icons/trash-2.svg?raw";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import css from "../../styles/settings/saved_list.css?inline";
import { button, field, helpBox, hint, iconButton, textField } from "../kit/controls.ts";
import { styles } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";

export interface Row<Entry, Key extends string> {
  /** What the fields hold. */
  draft: Record<Key, string>;
  /** What the settings hold; absent until the row has been complete once. */
  saved?: Entry;
  test?: "testing" | { problem: Problem } | { report: unknown };
}

export interface ListWords<Key extends string> {
  hint: string;
  add: string;
  delete: string;
  testing: string;
  fields: Record<Key, string>;
}

/** A list in the settings whose entries are typed field by field and can be tested. A row is saved once it is whole. */
export abstract class SavedList<Entry, Key extends string> extends StoreElement {
  static override styles = styles(css);
  #rows: Row<Entry, Key>[] = [];

  /** Each field's placeholder, in the form's order. */
  protected abstract readonly examples: Record<Key, string>;
  protected readonly multiLine?: Key;
  protected abstract get words(): ListWords<Key>;
  protected abstract get stored(): Entry[];
  protected abstract save(entries: Entry[]): unknown;
  protected abstract nameOf(entry: Entry): string;
  protected abstract draftOf(entry?: Entry): Record<Key, string>;
  /** The entry that a row stands for or, in words, why it cannot be saved beside the others. */
  protected abstract read(row: Row<Entry, Key>, others: Entry[]): Entry | string;
  /** What connects and says what it found; nothing while the row lacks what that takes. */
  protected abstract tester(row: Row<Entry, Key>): (() => Promise<unknown>) | undefined;

  #saved(except?: Row<Entry, Key>): Entry[] {
    return this.#rows.flatMap((row) => row !== except && row.saved ? [row.saved] : []);
  }

  /** Follows changes made elsewhere, and keeps the rows that are still being typed. */
  override willUpdate(): void {
    const text = (entries: Entry[]): string => JSON.stringify(entries.map((entry) => this.draftOf(entry)));
    if (text(this.stored) === text(this.#saved())) return;
    const unsaved = this.#rows.filter(({ saved }) => !saved);
    this.#rows = [...this.stored.map((saved) => ({ draft: this.draftOf(saved), saved })), ...unsaved];
  }

  #edit(row: Row<Entry, Key>, key: Key, text: string): void {
    Object.assign(row, { draft: { ...row.draft, [key]: text }, test: undefined });
    this.requestUpdate();
  }

  #commit(row: Row<Entry, Key>): void {
    const entry = this.read(row, this.#saved(row));
    if (typeof entry === "string") return;
    row.saved = entry;
    this.save(this.#saved());
  }

  async #add(): Promise<void> {
    this.#rows.push({ draft: this.draftOf() });
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>("fieldset:last-of-type input")?.focus();
  }

  #delete(row: Row<Entry, Key>): void {
    this.#rows = this.#rows.filter((each) => each !== row);
    if (row.saved) this.save(this.#saved());
    this.requestUpdate();
    this.renderRoot.querySelector<HTMLElement>(".add")?.focus();
  }

  async #test(row: Row<Entry, Key>, test: () => Promise<unknown>): Promise<void> {
    const { draft } = row;
    row.test = "testing";
    this.requestUpdate();
    const result = await test().then((report) => ({ report }), (error) => ({ problem: toProblem(error) }));
    if (row.draft === draft) row.test = result;
    this.requestUpdate();
  }

  #renderTest({ test }: Row<Entry, Key>): unknown {
    if (!test) return nothing;
    if (test === "testing") return helpBox("info", this.words.testing);
    return "problem" in test ? helpBox("error", this.store.describe(test.problem)) : helpBox("info", test.report);
  }

  #renderField(row: Row<Entry, Key>, key: Key): TemplateResult {
    const label = this.words.fields[key];
    const [value, placeholder] = [row.draft[key], this.examples[key]];
    const onInput = (text: string): void => this.#edit(row, key, text);
    const onChange = (): void => this.#commit(row);
    return field(
      label,
      key !== this.multiLine ? textField({ label, value, placeholder, onInput, onChange }) : html`
        <textarea class="text-field" rows="2" spellcheck="false" aria-label=${label} placeholder=${placeholder}
          .value=${value} @input=${({ target }: { target: HTMLTextAreaElement }) => onInput(target.value)}
          @change=${onChange}></textarea>
      `,
    );
  }

  #renderRow(row: Row<Entry, Key>): TemplateResult {
    const entry = this.read(row, this.#saved(row));
    const test = this.tester(row);
    return html`
      <fieldset class="stack" aria-label=${row.saved ? this.nameOf(row.saved) : this.words.add}>
        ${(Object.keys(this.examples) as Key[]).map((key) => this.#renderField(row, key))}
        ${typeof entry === "string" ? hint(entry) : nothing}
        <div class="actions">
          ${button({ label: this.t.children.testConnection, disabled: !test, onClick: () => this.#test(row, test!) })}
          ${iconButton({ label: this.words.delete, icon: deleteIcon, onClick: () => this.#delete(row) })}
        </div>
        ${this.#renderTest(row)}
      </fieldset>
    `;
  }

  override render(): TemplateResult {
    return html`
      <div class="stack">
        ${hint(this.words.hint)} ${repeat(this.#rows, (row) => row, (row) => this.#renderRow(row))}
        <div class="actions">${button({ label: this.words.add, class: "add", onClick: () => this.#add() })}</div>
      </div>
    `;
  }
}
