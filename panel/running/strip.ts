import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import monitorIcon from "lucide-static/icons/activity.svg?raw";
import wakeUpIcon from "lucide-static/icons/alarm-clock.svg?raw";
import taskIcon from "lucide-static/icons/cog.svg?raw";
import commandIcon from "lucide-static/icons/terminal.svg?raw";
import workflowIcon from "lucide-static/icons/workflow.svg?raw";
import { backgroundJobs, type Job } from "../../host/protocol/jobs.ts";
import css from "../../styles/running/strip.css?inline";
import { returnToComposer } from "../chat/return_to_composer.ts";
import { icon } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { SessionElement } from "../state/store_element.ts";
import { jobOutput, jobTime, stopButton } from "./parts.ts";

const ICONS: Record<Job["kind"], string> = {
  command: commandIcon,
  shell: commandIcon,
  monitor: monitorIcon,
  workflow: workflowIcon,
  wakeUp: wakeUpIcon,
  task: taskIcon,
};

/** All that runs for a session beside its turn, each with its time, its output on a click, and Stop. */
export class DockRunning extends SessionElement {
  static override properties = { listsAll: { type: Boolean }, openId: { state: true } };
  static override styles = styles(css);
  /** Set where the conversation is not in view beside it. */
  declare listsAll: boolean;
  declare private openId?: string;

  override render(): unknown {
    // A command that the model has yet to hear of stands at the conversation's end, just above.
    const jobs = backgroundJobs(this.session.info.get()?.jobs).filter(({ kind, promptId }) =>
      kind !== "shell" || promptId || this.listsAll
    );
    if (jobs.length === 0) return nothing;
    return html`<ul aria-label=${this.t.running.title}>${
      repeat(jobs, ({ id }) => id, (job) => this.#renderJob(job))
    }</ul>`;
  }

  #renderJob(job: Job): TemplateResult {
    const kind = this.t.running.kinds[job.kind];
    const isOpen = job.id === this.openId;
    const title = [`${kind}: ${job.label}`, job.repeats].filter(Boolean).join("\n");
    const name = html`
      ${icon(ICONS[job.kind])}
      <span class="visually-hidden">${kind}</span>
      <span class="ellipsis">${job.label}</span>
      ${job.repeats ? html`<span class="ellipsis dim repeats">${job.repeats}</span>` : nothing}
    `;
    return html`
      <li>
        <div class="row head">
          ${job.hasOutput
            ? html`
              <button type="button" class="row grow name" title=${title} aria-expanded=${isOpen}
                @click=${() => this.openId = isOpen ? undefined : job.id}>${name}</button>
            `
            : html`<span class="row grow name" title=${title}>${name}</span>`}
          ${jobTime(this, job)}
          ${stopButton(this, job, () => returnToComposer(this))}
        </div>
        ${isOpen ? jobOutput(this, job) : nothing}
      </li>
    `;
  }
}
define("dock-running", DockRunning);
