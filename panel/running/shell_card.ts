import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import discardIcon from "lucide-static/icons/x.svg?raw";
import type { Job } from "../../host/protocol/jobs.ts";
import css from "../../styles/running/shell_card.css?inline";
import { returnToComposer } from "../chat/return_to_composer.ts";
import { badge, hint, iconButton } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import type { DockStore } from "../state/dock_store.ts";
import type { SessionStore } from "../state/session_store.ts";
import { SessionElement } from "../state/store_element.ts";
import { jobOutput, jobTime, stopButton } from "./parts.ts";

/** A `!command` and its output. */
export class DockShellCard extends SessionElement {
  static override properties = { job: { attribute: false } };
  static override styles = styles(css);
  declare job: Job;

  #discard(): void {
    this.store.run("running.discard", { sessionId: this.session.id, jobId: this.job.id });
    returnToComposer(this);
  }

  override render(): TemplateResult {
    const t = this.t.running;
    const { job } = this;
    const { label, end, promptId } = job;
    return html`
      <div class="row head">
        <code class="grow">${label}</code>
        ${jobTime(this, job)}
        ${end?.outcome === "stopped" ? badge(t.stopped) : nothing}
        ${end?.outcome === "failed"
          ? badge(end.exitCode ? t.exitCode(end.exitCode) : this.t.chat.transcript.toolStatus.failed, "error")
          : nothing}
        ${end || promptId ? nothing : stopButton(this, job, () => returnToComposer(this))}
        ${end && !promptId
          ? iconButton({ label: t.discard(label), icon: discardIcon, onClick: () => this.#discard() })
          : nothing}
      </div>
      ${jobOutput(this, job)}
      ${promptId ? nothing : hint(t.joinsNextPrompt)}
    `;
  }
}
define("dock-shell-card", DockShellCard);

/** The commands that went with a prompt or, with none named, those that will go with the next. */
export function shellCards(store: DockStore, session: SessionStore, jobs: Job[] = [], promptId?: string): unknown {
  return repeat(
    jobs.filter((job) => job.kind === "shell" && job.promptId === promptId),
    ({ id }) => id,
    (job) => html`<dock-shell-card .store=${store} .session=${session} .job=${job}></dock-shell-card>`,
  );
}
