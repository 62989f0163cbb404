import { html, nothing } from "lit";
import changesIcon from "lucide-static/icons/file-diff.svg?raw";
import branchIcon from "lucide-static/icons/git-branch.svg?raw";
import css from "../../styles/changes/bar.css?inline";
import countsCss from "../../styles/chat/diff_counts.css?inline";
import { lineCounts } from "../chat/content/diff_counts.ts";
import { button, icon, SEVERITY_ICONS } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { SessionElement } from "../state/store_element.ts";

/** How much the session has changed, and on which branch. It opens Changes. */
export class DockChangesBar extends SessionElement {
  static override styles = styles(countsCss, css);

  override render(): unknown {
    const { store } = this;
    const t = this.t.changes;
    const summary = store.host.get()?.changes?.[this.session.id];
    if (!summary) return nothing;
    this.toggleAttribute("yields", this.session.approvals.get().length > 0);
    const { files, branch, warnings, problem, isPreparing } = summary;
    const nothingYet = problem ? t.untracked : isPreparing ? t.preparing : t.noChanges;
    const amount = files > 0 ? html`${t.files(files)} ${lineCounts(summary)}` : nothingYet;
    return html`
      ${warnings.map((warning) =>
        html`<p class="hint row" role="alert">${icon(SEVERITY_ICONS.warning, "warning")}${store.describe(warning)}</p>`
      )}
      <div class="bar row" @pointerenter=${() => import("./changes_view.ts")}>
        ${button({ label: t.title, icon: changesIcon, look: "flat", onClick: () => store.view.set("changes") })}
        <span class="amount ${files > 0 ? "" : "dim"}">${amount}</span>
        ${problem ? icon(SEVERITY_ICONS.warning, "warning") : nothing}
        ${branch
          ? html`
            <span class="branch row dim" title=${t.branch(branch)}>
              ${icon(branchIcon)}<span class="ellipsis">${branch}</span>
            </span>
          `
          : nothing}
      </div>
    `;
  }
}
define("dock-changes-bar", DockChangesBar);
