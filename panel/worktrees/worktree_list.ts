import { html, type LitElement, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import type { WorktreeEntry } from "../../host/protocol/worktrees.ts";
import css from "../../styles/worktrees/list.css?inline";
import { confirm, openDialog } from "../kit/ask.ts";
import { button, helpBox, hint, idText } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import type { DockStore } from "../state/dock_store.ts";
import { StoreElement } from "../state/store_element.ts";
import "./worktree_apply.ts";

/** Every worktree that the host has made for this project. It fires `left` when it has moved to a session. */
export class WorktreeList extends StoreElement {
  static override properties = { entries: { state: true }, problem: { state: true } };
  static override styles = styles(css);
  declare private entries?: WorktreeEntry[];
  declare private problem?: Problem;

  override firstUpdated(): void {
    this.#load();
  }

  async #load(change?: Promise<unknown>): Promise<void> {
    this.problem = undefined;
    const report = (error: unknown): undefined => void (this.problem = toProblem(error));
    await change?.catch(report);
    this.entries = await this.store.call("worktrees.list", {}).catch(report) ?? [];
  }

  #leave(sessionId?: string): void {
    if (sessionId) this.store.openSession(sessionId);
    this.dispatchEvent(new Event("left"));
  }

  async #remove({ id, branch }: WorktreeEntry): Promise<void> {
    const { worktrees: words, shell } = this.t;
    const question = {
      label: words.removeTitle,
      text: words.removeWarning(branch),
      accept: words.remove,
      words: shell,
    };
    if (await confirm(this, question)) await this.#load(this.store.call("worktrees.remove", { worktreeId: id }));
  }

  #renderEntry(entry: WorktreeEntry): TemplateResult {
    const { id, name, isChilds, branch, path, sessionId, state, changedFiles, ignoredFiles } = entry;
    const words = this.t.worktrees;
    const title = isChilds ? words.child(name) : name || this.t.shell.untitled;
    return html`
      <section class="stack" aria-label="${title} (${branch})">
        <strong class="ellipsis" title=${title}>${title}</strong>
        <div class="hint">${idText(branch)}${idText(path)}</div>
        <div>${state === "ready" ? words.changed(changedFiles) : words[state]}</div>
        ${ignoredFiles > 0 ? hint(words.ignored(ignoredFiles)) : nothing}
        <dock-worktree-apply
          .store=${this.store}
          .worktreeId=${id}
          ?disabled=${state !== "ready"}
          @applied=${() => this.#load()}
          @left=${() => this.#leave()}
        >
          ${sessionId ? button({ label: words.open, onClick: () => this.#leave(sessionId) }) : nothing}
          ${button({ label: words.remove, disabled: state === "busy", onClick: () => this.#remove(entry) })}
        </dock-worktree-apply>
      </section>
    `;
  }

  override render(): unknown {
    const { entries, problem, t } = this;
    return html`
      ${problem ? helpBox("error", this.store.describe(problem)) : nothing}
      ${entries?.length ? nothing : hint(entries ? t.worktrees.none : t.shell.loading)}
      ${repeat(entries ?? [], ({ id }) => id, (entry) => this.#renderEntry(entry))}
    `;
  }
}
define("dock-worktree-list", WorktreeList);

export function showWorktrees(parent: LitElement & { store: DockStore }): Promise<void> {
  const { worktrees, shell } = parent.store.messages.get()!;
  return openDialog(
    parent,
    { label: worktrees.title, closeLabel: shell.close },
    (close) => html`<dock-worktree-list .store=${parent.store} @left=${() => close()}></dock-worktree-list>`,
  );
}
