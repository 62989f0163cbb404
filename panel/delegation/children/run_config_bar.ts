import { html, nothing, type TemplateResult } from "lit";
import editIcon from "lucide-static/icons/pencil.svg?raw";
import revokeIcon from "lucide-static/icons/x.svg?raw";
import type { RunConfig } from "../../../host/protocol/children.ts";
import { type Problem, toProblem } from "../../../host/protocol/problem.ts";
import { placeProblem, runChoices } from "../../../host/rules/run_choices.ts";
import css from "../../../styles/delegation/children/run_config_bar.css?inline";
import { helpBox, iconButton } from "../../kit/controls.ts";
import { dialog } from "../../kit/dialog.ts";
import { define, styles } from "../../kit/element.ts";
import { SessionElement } from "../../state/store_element.ts";
import { harnessIcon } from "../../harnesses/harness_icon.ts";
import { configLabels } from "./labels.ts";
import "./run_form.ts";

/** Shows the session's active run config, if it has one, with the ways to edit and revoke it. */
export class RunConfigBar extends SessionElement {
  static override properties = { editing: { state: true }, refusal: { state: true } };
  static override styles = styles(css);
  declare private editing: boolean;
  declare private refusal?: Problem;

  override firstUpdated(): void {
    // For the harness's display name. No catalog is asked for, so no CLI starts.
    if (!this.store.host.get()?.children) this.store.run("children.inspect", {});
  }

  async #save(config: RunConfig): Promise<void> {
    try {
      await this.store.call("children.setConfig", { sessionId: this.session.id, config });
      this.#close();
    } catch (error) {
      this.refusal = toProblem(error);
    }
  }

  #close = (): void => {
    this.editing = false;
    this.refusal = undefined;
  };

  #renderEditor(config: RunConfig): TemplateResult {
    const { children, shell } = this.t;
    return dialog(
      { label: children.activeConfigTitle, closeLabel: shell.close, onClose: this.#close },
      html`
        <dock-run-form
          .store=${this.store}
          .session=${this.session}
          .config=${config}
          .acceptLabel=${children.save}
          .declineLabel=${shell.cancel}
          @accept=${({ detail }: CustomEvent<RunConfig>) => this.#save(detail)}
          @decline=${this.#close}
        >${this.refusal ? helpBox("error", this.store.describe(this.refusal)) : nothing}</dock-run-form>
      `,
    );
  }

  override render(): unknown {
    const info = this.session.info.get();
    if (!info?.runConfig) return nothing;
    const t = this.t.children;
    const config = info.runConfig;
    const choices = runChoices(this.store.host.get()!, info);
    const obstacle = placeProblem(config, choices);
    const { harness, model, place, worktree } = configLabels(this.t, config, choices);
    const text = [harness, model, place, worktree].filter(Boolean).join(" · ");
    const revoke = (): unknown => this.store.run("children.setConfig", { sessionId: this.session.id });
    return html`
      <div class="toolbar" role="group" aria-label=${t.activeConfigTitle}>
        <span class="dim caption">${t.activeConfig}</span>
        ${harnessIcon(config.harness)}
        <span class="grow ellipsis" title="${t.activeConfigTitle}: ${text}">${text}</span>
        ${iconButton({ label: t.edit, icon: editIcon, onClick: () => this.editing = true })}
        ${iconButton({ label: t.revoke, icon: revokeIcon, onClick: revoke })}
      </div>
      ${obstacle ? helpBox("warning", t.configUnusable(this.store.describe(obstacle))) : nothing}
      ${this.editing ? this.#renderEditor(config) : nothing}
    `;
  }
}
define("dock-run-config-bar", RunConfigBar);
