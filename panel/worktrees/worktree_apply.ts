import { html, nothing } from "lit";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import type { ApplyResult } from "../../host/protocol/worktrees.ts";
import css from "../../styles/worktrees/apply.css?inline";
import { button, helpBox } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";

const LISTED_CONFLICTS = 20;

/**
 * Apply for one worktree, and what came of it. What is slotted stands before the button.
 * It fires `applied` when the project has changed, and `left` when it has moved to the session that resolves a conflict.
 */
export class WorktreeApply extends StoreElement {
  static override properties = {
    worktreeId: {},
    disabled: { type: Boolean },
    outcome: { state: true },
    isWorking: { state: true },
  };
  static override styles = styles(css);
  declare worktreeId: string;
  declare disabled: boolean;
  declare private outcome?: ApplyResult | Problem;
  declare private isWorking: boolean;

  override willUpdate(changed: Map<string, unknown>): void {
    // It is disabled while an agent works there, which outdates what was said.
    if (changed.has("worktreeId") || changed.has("disabled") && this.disabled) this.outcome = undefined;
  }

  async #run(action: () => Promise<ApplyResult | undefined>): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    this.outcome = await action().catch(toProblem);
    this.isWorking = false;
  }

  #apply(): Promise<void> {
    return this.#run(async () => {
      const result = await this.store.call("worktrees.apply", { worktreeId: this.worktreeId });
      if (result.conflicts.length === 0) this.dispatchEvent(new Event("applied"));
      return result;
    });
  }

  #resolve(): Promise<void> {
    return this.#run(async () => {
      const { store, worktreeId, t } = this;
      store.openSession(
        (await store.call("worktrees.resolve", { worktreeId, prompt: t.worktrees.resolvePrompt })).sessionId,
      );
      this.dispatchEvent(new Event("left"));
      return undefined;
    });
  }

  #renderOutcome(): unknown {
    const { outcome, t } = this;
    if (!outcome) return nothing;
    if ("code" in outcome) return helpBox("error", this.store.describe(outcome));
    const { applied, conflicts } = outcome;
    if (conflicts.length === 0) return helpBox("info", t.worktrees.applied(applied.length));
    const unlisted = conflicts.length - LISTED_CONFLICTS;
    const files = conflicts.slice(0, LISTED_CONFLICTS).map((path) => html`<li><code>${path}</code></li>`);
    return helpBox(
      "warning",
      html`${t.worktrees.conflicts}<ul>${files}</ul>${unlisted > 0 ? t.children.moreFiles(unlisted) : nothing}`,
      button({ label: t.worktrees.resolve, onClick: () => this.#resolve() }),
    );
  }

  override render(): unknown {
    const { apply, applyHint } = this.t.worktrees;
    return html`
      <div class="row">
        <slot></slot>
        ${button({
          label: apply,
          title: applyHint,
          look: "primary",
          disabled: this.disabled,
          onClick: () => this.#apply(),
        })}
      </div>
      ${this.#renderOutcome()}
    `;
  }
}
define("dock-worktree-apply", WorktreeApply);
