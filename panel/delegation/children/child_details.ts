import { html, nothing, type TemplateResult } from "lit";
import type { ChildDetails, ChildWorktree, FileDiff } from "../../../host/protocol/children.ts";
import type { Delegation } from "../../../host/protocol/delegation.ts";
import { type Problem, toProblem } from "../../../host/protocol/problem.ts";
import { holdsWork } from "../../../host/rules/child_worktree.ts";
import css from "../../../styles/delegation/children/child_details.css?inline";
import { button, foldout, helpBox, hint } from "../../kit/controls.ts";
import { dialog } from "../../kit/dialog.ts";
import { define, styles } from "../../kit/element.ts";
import { SessionElement } from "../../state/store_element.ts";
import "../../worktrees/worktree_apply.ts";
import { checkoutLabel } from "./labels.ts";

const OPEN_DIFFS = 5;

/** Where a child ran and what it changed there, with Apply, Keep and Discard for a worktree. */
export class ChildDetailsView extends SessionElement {
  static override properties = {
    delegation: { attribute: false },
    diffs: { state: true },
    confirming: { state: true },
  };
  static override styles = styles(css);
  declare delegation: Delegation;
  declare private diffs?: FileDiff[] | Problem;
  declare private confirming: boolean;
  #diffsOf?: string;

  get #target(): { sessionId: string; delegationId: string } {
    return { sessionId: this.session.id, delegationId: this.delegation.id };
  }

  override willUpdate(): void {
    const wanted = holdsWork(this.delegation.child?.worktree) ? this.delegation.id : undefined;
    if (wanted === this.#diffsOf) return;
    this.#diffsOf = wanted;
    this.diffs = undefined;
    this.confirming = false;
    if (wanted) this.#loadDiffs(wanted);
  }

  async #loadDiffs(id: string): Promise<void> {
    const [diffs] = await Promise.all([
      this.store.call("children.worktreeDiff", this.#target).catch(toProblem),
      import("../../chat/content/diff_view.ts"),
    ]);
    if (this.#diffsOf === id) this.diffs = diffs;
  }

  #renderFacts({ remote, folder, checkout, worktree, droppedRules }: ChildDetails): TemplateResult {
    const t = this.t.children;
    const exists = worktree?.state === "open" || holdsWork(worktree) ? worktree : undefined;
    const facts: [string, string | undefined][] = [
      [t.place, remote ? t.remote(remote) : t.local],
      [t.checkout, checkout && checkoutLabel(this.t, checkout)],
      [t.worktreeLabel, worktree && t.worktreeStates[worktree.state]],
      [t.branch, exists?.branch],
      [t.folder, folder ?? exists?.path],
      [t.ranWithoutRules, droppedRules?.join(", ")],
    ];
    return html`<dl>${
      facts.map(([name, value]) =>
        value
          ? html`
            <dt>${name}</dt>
            <dd>${value}</dd>
          `
          : nothing
      )
    }</dl>`;
  }

  #renderChanges({ changed, ignored, remote, worktree }: ChildDetails): unknown {
    if (!changed || (worktree && !holdsWork(worktree))) return nothing;
    const t = this.t.children;
    const { diffs } = this;
    const unlisted = changed.count - changed.files.length;
    const files = Array.isArray(diffs) && diffs.length > 0
      ? diffs.map(({ path, hunks }, index) =>
        foldout(
          { label: html`<code>${path}</code>`, open: index < OPEN_DIFFS },
          hunks.length > 0 ? html`<dock-diff .store=${this.store} .hunks=${hunks}></dock-diff>` : hint(t.noDiff),
        )
      )
      : html`<ul>${changed.files.map((path) => html`<li><code>${path}</code></li>`)}</ul>`;
    return html`
      <strong>${t.filesChanged(changed.count)}</strong>
      ${files} ${unlisted > 0 ? hint(t.moreFiles(unlisted)) : nothing}
      ${diffs && "code" in diffs ? helpBox("error", this.store.describe(diffs)) : nothing}
      ${ignored ? hint(this.t.worktrees.ignored(ignored.count)) : nothing}
      ${remote && changed.count > 0 ? hint(t.sharedFolder) : nothing}
    `;
  }

  #renderDecision({ state }: ChildWorktree): TemplateResult {
    const { children: t, shell } = this.t;
    const cancel = (): boolean => this.confirming = false;
    const keep = (): unknown => this.store.run("children.keepWorktree", this.#target);
    const discard = (): unknown => this.store.run("children.discardWorktree", this.#target).then(cancel);
    const question = html`
      <div>${t.discardWarning}</div>
      <div class="actions">
        ${button({ label: shell.cancel, onClick: cancel })} ${button({ label: t.discard, onClick: discard })}
      </div>
    `;
    return html`
      ${state === "changed" ? hint(t.keepHint) : nothing}
      <dock-worktree-apply .store=${this.store} .worktreeId=${this.delegation.id}>
        ${button({ label: t.discard, onClick: () => this.confirming = true })}
        ${state === "changed" ? button({ label: t.keep, onClick: keep }) : nothing}
      </dock-worktree-apply>
      ${this.confirming
        ? dialog({ label: t.discardTitle, closeLabel: shell.close, onClose: cancel }, question)
        : nothing}
    `;
  }

  override render(): unknown {
    const { child } = this.delegation;
    if (!child) return nothing;
    return html`
      <div class="stack">
        ${this.#renderFacts(child)}
        ${child.changesProblem ? helpBox("warning", this.store.describe(child.changesProblem)) : nothing}
        ${this.#renderChanges(child)}
        ${child.worktree && holdsWork(child.worktree) ? this.#renderDecision(child.worktree) : nothing}
      </div>
    `;
  }
}
define("dock-child-details", ChildDetailsView);
