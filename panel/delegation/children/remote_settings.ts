import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import deleteIcon from "lucide-static/icons/trash-2.svg?raw";
import { type Problem, toProblem } from "../../../host/protocol/problem.ts";
import type { Remote } from "../../../host/protocol/settings.ts";
import type { CommandResult } from "../../../host/protocol/wire.ts";
import css from "../../../styles/delegation/children/remote_settings.css?inline";
import { button, field, helpBox, hint, iconButton, textField } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { StoreElement } from "../../state/store_element.ts";
import { harnessIcon } from "./harness_icon.ts";
import { checkoutLabel } from "./labels.ts";

type TestResult = "testing" | Problem | CommandResult<"children.testRemote">;

interface Row {
  /** What the fields hold. */
  draft: Remote;
  /** What the settings hold; absent until the row has been complete once. */
  saved?: Remote;
  test?: TestResult;
}

const FIELDS = ["name", "destination", "folder"] as const;
const EXAMPLES = { name: "build", destination: "user@host", folder: "~/projects/game" };
const isComplete = (remote: Remote): boolean => FIELDS.every((key) => remote[key].trim());

/** The saved SSH destinations. A row is saved once its three fields are filled in and its name is its own. */
export class RemoteSettings extends StoreElement {
  static override styles = styles(css);
  #rows: Row[] = [];

  get #saved(): Remote[] {
    return this.#rows.flatMap(({ saved }) => saved ?? []);
  }

  /** Follows changes made elsewhere, and keeps the rows that are still being typed. */
  override willUpdate(): void {
    const { remotes } = this.store.settings.get();
    const text = (list: Remote[]): string => JSON.stringify(list.map((remote) => FIELDS.map((key) => remote[key])));
    if (text(remotes) === text(this.#saved)) return;
    this.#rows = [...remotes.map((saved) => ({ draft: saved, saved })), ...this.#rows.filter(({ saved }) => !saved)];
  }

  #objection(row: Row): string | undefined {
    const name = row.draft.name.trim();
    if (!isComplete(row.draft)) return this.t.children.remoteIncomplete;
    const taken = this.#rows.some((other) => other !== row && other.saved?.name === name);
    return taken ? this.t.children.remoteNameTaken(name) : undefined;
  }

  #trimmed({ draft }: Row): Remote {
    return { ...draft, name: draft.name.trim(), destination: draft.destination.trim(), folder: draft.folder.trim() };
  }

  #edit(row: Row, patch: Partial<Remote>): void {
    Object.assign(row, { draft: { ...row.draft, ...patch }, test: undefined });
    this.requestUpdate();
  }

  #commit(row: Row): void {
    if (this.#objection(row)) return;
    row.saved = this.#trimmed(row);
    this.store.updateSettings({ remotes: this.#saved });
  }

  async #add(): Promise<void> {
    this.#rows.push({ draft: { name: "", destination: "", folder: "" } });
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>("fieldset:last-of-type input")?.focus();
  }

  #delete(row: Row): void {
    this.#rows = this.#rows.filter((each) => each !== row);
    if (row.saved) this.store.updateSettings({ remotes: this.#saved });
    this.requestUpdate();
    this.renderRoot.querySelector<HTMLElement>(".add")?.focus();
  }

  async #test(row: Row): Promise<void> {
    const { draft } = row;
    row.test = "testing";
    this.requestUpdate();
    const result = await this.store.call("children.testRemote", this.#trimmed(row)).catch(toProblem);
    if (row.draft === draft) row.test = result;
    this.requestUpdate();
  }

  #renderTest({ test, draft }: Row): unknown {
    const t = this.t.children;
    if (!test) return nothing;
    if (test === "testing") return helpBox("info", t.connecting(draft.destination));
    if ("code" in test) return helpBox("error", this.store.describe(test));
    const lines = test.harnesses.filter(({ id }) => id !== "builtin").map(({ id, displayName, reason }) =>
      html`<li class=${reason ? "dim" : ""}>${harnessIcon(id)} ${
        reason ? this.store.describe(reason) : `${displayName}: ${t.available}`
      }</li>`
    );
    return helpBox("info", html`${t.connected} ${checkoutLabel(this.t, test.checkout)}<ul>${lines}</ul>`);
  }

  #renderRow(row: Row): TemplateResult {
    const t = this.t.children;
    const labels = { name: t.remoteName, destination: t.destination, folder: t.folder };
    const objection = this.#objection(row);
    const testable = row.draft.destination.trim() && row.draft.folder.trim();
    return html`
      <fieldset class="stack" aria-label=${row.saved ? t.remote(row.saved.name) : t.addRemote}>
        ${FIELDS.map((key) =>
          field(
            labels[key],
            textField({
              label: labels[key],
              value: row.draft[key],
              placeholder: EXAMPLES[key],
              onInput: (value) => this.#edit(row, { [key]: value }),
              onChange: () => this.#commit(row),
            }),
          )
        )}
        ${objection ? hint(objection) : nothing}
        <div class="actions">
          ${button({ label: t.testConnection, disabled: !testable, onClick: () => this.#test(row) })}
          ${iconButton({ label: t.deleteRemote, icon: deleteIcon, onClick: () => this.#delete(row) })}
        </div>
        ${this.#renderTest(row)}
      </fieldset>
    `;
  }

  override render(): TemplateResult {
    const t = this.t.children;
    return html`
      <div class="stack">
        ${hint(t.remotesHint)} ${repeat(this.#rows, (row) => row, (row) => this.#renderRow(row))}
        <div class="actions">${button({ label: t.addRemote, class: "add", onClick: () => this.#add() })}</div>
      </div>
    `;
  }
}
define("dock-remote-settings", RemoteSettings);
