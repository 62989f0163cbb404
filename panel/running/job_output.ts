import { html, nothing, type PropertyValues } from "lit";
import type { Job, JobOutput } from "../../host/protocol/jobs.ts";
import css from "../../styles/running/job_output.css?inline";
import "../chat/content/output.ts";
import { hint } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { SessionElement } from "../state/store_element.ts";

const POLL_MS = 500;

/** The end of a job's output. It is asked for only while it shows, so a chatty server costs nothing otherwise. */
export class DockJobOutput extends SessionElement {
  static override properties = { job: { attribute: false }, output: { state: true } };
  static override styles = styles(css);
  declare job: Job;
  declare private output?: JobOutput;
  #timer?: ReturnType<typeof setTimeout>;
  /** Counts the reads, so that only the latest goes on. */
  #reads = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) this.#read();
  }

  override willUpdate(changed: PropertyValues): void {
    if (!changed.has("job")) return;
    const before: Job | undefined = changed.get("job");
    if (before?.id !== this.job.id || before.end?.at !== this.job.end?.at) this.#read();
  }

  async #read(): Promise<void> {
    clearTimeout(this.#timer);
    const read = ++this.#reads;
    const { id: jobId, end } = this.job;
    if (!this.isConnected) return;
    // A lost connection is told elsewhere.
    const output = (end || !document.hidden) &&
      await this.store.call("running.output", { sessionId: this.session.id, jobId }).catch(() => undefined);
    if (read !== this.#reads) return;
    if (output && output.text !== this.output?.text) this.output = output;
    if (!end) this.#timer = setTimeout(() => this.#read(), POLL_MS);
  }

  override render(): unknown {
    const t = this.t.running;
    const { text = "", isCut } = this.output ?? {};
    if (!text.trim()) return this.output && !this.job.end ? hint(t.noOutput) : nothing;
    return html`
      <div class="scroller" role="group" aria-label=${t.output} tabindex="0">
        <div>${isCut ? hint(t.cut) : nothing}<dock-output .store=${this.store} .text=${text} whole></dock-output></div>
      </div>
    `;
  }
}
define("dock-job-output", DockJobOutput);
