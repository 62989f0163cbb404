import { html, nothing } from "lit";
import branchIcon from "lucide-static/icons/git-branch.svg?raw";
import css from "../../styles/worktrees/bar.css?inline";
import { hint, icon, idText } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { SessionElement } from "../state/store_element.ts";
import "./worktree_apply.ts";

/** Over the composer of a session that works in another folder: Apply for a worktree of ours, and what Unity sees. */
export class WorktreeBar extends SessionElement {
  static override styles = styles(css);

  override render(): unknown {
    const { store, t } = this;
    const { worktree } = this.session.info.get()!;
    const isBusy = store.activeTab.get()?.activity !== "idle";
    return html`
      ${worktree
        ? html`
          <dock-worktree-apply .store=${store} .worktreeId=${worktree.id} ?disabled=${isBusy || worktree.isGone}>
            ${icon(branchIcon)}${idText(worktree.branch, "grow")}
          </dock-worktree-apply>
        `
        : nothing}
      ${worktree?.isGone
        ? hint(t.worktrees.gone)
        : store.host.get()!.editor?.unity
        ? hint(t.worktrees.notCompiled)
        : nothing}
    `;
  }
}
define("dock-worktree-bar", WorktreeBar);
