import { html, type TemplateResult } from "lit";
import type { Job } from "../../host/protocol/jobs.ts";
import { button } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import type { SessionStore } from "../state/session_store.ts";
import "./job_output.ts";
import "./job_time.ts";

interface Shown {
  store: DockStore;
  session: SessionStore;
}

export function jobTime({ store }: Pick<Shown, "store">, job: Job): TemplateResult {
  return html`<dock-job-time class="hint time" .store=${store} .job=${job}></dock-job-time>`;
}

export function jobOutput({ store, session }: Shown, job: Job): TemplateResult {
  return html`<dock-job-output .store=${store} .session=${session} .job=${job}></dock-job-output>`;
}

/** `onStop` is for the focus, since the button goes with the job. */
export function stopButton({ store, session }: Shown, job: Job, onStop: () => void): TemplateResult {
  const t = store.messages.get()!.running;
  function onClick(): void {
    store.run("running.stop", { sessionId: session.id, jobId: job.id });
    onStop();
  }
  return button({ label: t.stop, name: t.stopJob(job.label), onClick });
}
