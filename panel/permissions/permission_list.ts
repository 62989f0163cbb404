import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { AlwaysRule, PermissionList } from "../../host/protocol/permissions.ts";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import type { HostMessage } from "../../host/protocol/wire.ts";
import css from "../../styles/permissions/list.css?inline";
import { shortPath } from "../chat/content/file_link.ts";
import { revealHidden } from "../chat/content/tool_text.ts";
import { button, helpBox, hint, textField } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { SessionElement } from "../state/store_element.ts";
import { permissionWords } from "./words.ts";

function row(text: string, action: TemplateResult): TemplateResult {
  return html`<div class="row" role="listitem"><code class="grow">${revealHidden(text)}</code>${action}</div>`;
}

/** A harness saves an "Always" rule after the card has closed, and before that call's result. */
function mayChangeList(message: HostMessage): boolean {
  if (message.type === "event") return message.event.type === "tool_result";
  return message.type === "hello" || (message.type === "state" && "permissionChanges" in message.patch);
}

/** What a session may do unasked: its harness's rules by where they are kept, and its further folders. */
export class DockPermissionList extends SessionElement {
  static override properties = { list: { state: true }, problem: { state: true }, typedPath: { state: true } };
  static override styles = styles(css);
  declare private list?: PermissionList;
  declare private problem?: Problem;
  declare private typedPath?: string;

  #stopListening?: () => void;

  override firstUpdated(): void {
    this.#load();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#stopListening = this.store.onMessage((message) => mayChangeList(message) && this.#load());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopListening?.();
  }

  async #load(change?: Promise<unknown>): Promise<void> {
    if (change) this.problem = undefined;
    const report = (error: unknown): undefined => void (this.problem = toProblem(error));
    await change?.catch(report);
    this.list = await this.store.call("permissions.list", { sessionId: this.session.id }).catch(report) ?? this.list;
  }

  async #addFolder(): Promise<void> {
    const path = this.typedPath?.trim();
    if (!path) return;
    const adding = this.store.call("permissions.addFolder", { sessionId: this.session.id, path });
    await this.#load(adding.then(() => this.typedPath = ""));
  }

  #renderRules(file: string | undefined, rules: AlwaysRule[]): TemplateResult {
    const words = permissionWords(this.store);
    const title = file ? words.savedIn(shortPath(this.store, file)) : words.untilRestart(this.harness.displayName);
    const revoke = ({ rule }: AlwaysRule): TemplateResult =>
      button({
        label: words.revoke,
        name: words.revokeRule(rule),
        onClick: () => this.#load(this.store.call("permissions.revoke", { sessionId: this.session.id, rule, file })),
      });
    return html`
      <h3>${title}</h3>
      <div class="stack" role="list" aria-label=${title}>
        ${repeat(rules, ({ rule }) => rule, (each) => row(each.rule, revoke(each)))}
      </div>
    `;
  }

  #renderFolders(folders: string[]): TemplateResult {
    const words = permissionWords(this.store);
    const remove = (path: string): TemplateResult =>
      button({
        label: words.remove,
        name: words.removeFolder(path),
        onClick: () => this.#load(this.store.call("permissions.removeFolder", { sessionId: this.session.id, path })),
      });
    return html`
      <h3>${words.folders}</h3>
      ${hint(words.foldersHint)}
      ${folders.length === 0 ? nothing : html`
        <div class="stack" role="list" aria-label=${words.folders}>
          ${repeat(folders, (path) => path, (path) => row(path, remove(path)))}
        </div>
      `}
      <div class="row">
        ${textField({
          label: words.folderPath,
          placeholder: words.folderPath,
          class: "grow",
          value: this.typedPath ?? "",
          onInput: (path) => this.typedPath = path,
          onEnter: () => this.#addFolder(),
        })}
        ${button({ label: words.add, disabled: !this.typedPath?.trim(), onClick: () => this.#addFolder() })}
      </div>
    `;
  }

  override render(): unknown {
    const { list, problem, store } = this;
    const failure = problem ? helpBox("error", store.describe(problem)) : nothing;
    if (!list) return problem ? failure : hint(this.t.shell.loading);
    const words = permissionWords(store);
    const awaitsRestart = this.session.info.get()?.reconnectPending;
    return html`
      <div class="stack">
        ${list.problems.map((each) => helpBox("warning", store.describe(each)))}
        ${awaitsRestart ? helpBox("info", this.t.shell.reconnectPendingHint) : nothing}
        ${hint(list.rules.length > 0 ? words.rulesHint : words.noRules)}
        ${repeat(Map.groupBy(list.rules, ({ file }) => file), ([file]) => file, (group) => this.#renderRules(...group))}
        ${this.can.addFolders ? this.#renderFolders(list.folders) : nothing}
        ${failure}
      </div>
    `;
  }
}
define("dock-permission-list", DockPermissionList);
