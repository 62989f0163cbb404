import { html, type TemplateResult } from "lit";
import type { Job } from "../../host/protocol/jobs.ts";
import { define } from "../kit/element.ts";
import { formatMoment } from "../state/format.ts";
import { StoreElement } from "../state/store_element.ts";

/** How long a job has run, or when it is due. */
export class DockJobTime extends StoreElement {
  static override properties = { job: { attribute: false } };
  declare job: Job;
  #timer?: ReturnType<typeof setTimeout>;

  override updated(): void {
    clearTimeout(this.#timer);
    if (this.isConnected && !this.job.end) this.#timer = setTimeout(() => this.requestUpdate(), 1000);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override render(): TemplateResult {
    return html`<span>${this.#text}</span>`;
  }

  get #text(): string {
    const { running: t, delegation } = this.t;
    const { kind, startedAt, dueAt, end } = this.job;
    if (kind === "wakeUp") return dueAt && !end ? t.due(formatMoment(dueAt, this.store.language.get())) : "";
    const seconds = Math.max(0, Math.floor(((end?.at ?? Date.now()) - startedAt) / 1000));
    const minutes = Math.floor(seconds / 60);
    if (end && seconds === 0) return "";
    return minutes < 60 ? delegation.elapsed(minutes, seconds % 60) : t.hours(Math.floor(minutes / 60), minutes % 60);
  }
}
define("dock-job-time", DockJobTime);
