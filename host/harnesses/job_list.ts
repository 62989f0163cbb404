import type { Job, JobEnd, JobOutput } from "../protocol/jobs.ts";
import { oneLine } from "../rules/titles.ts";

const KEPT_CHARACTERS = 30_000;

/** Adds to an output, of which only the end is kept. */
export function appendOutput({ text, isCut }: JobOutput, more: string): JobOutput {
  const whole = text + more;
  if (whole.length <= KEPT_CHARACTERS) return { text: whole, isCut };
  return { text: whole.slice(-KEPT_CHARACTERS).toWellFormed(), isCut: true };
}

/** An agent's running jobs. It reports each change, and keeps the output of those whose harness streams it. */
export class JobList {
  readonly #running = new Map<string, Job>();
  readonly #outputs = new Map<string, JobOutput>();

  constructor(private readonly emit: (event: { type: "job"; job: Job; output?: JobOutput }) => void) {}

  get all(): Job[] {
    return [...this.#running.values()];
  }

  get(id: string): Job | undefined {
    return this.#running.get(id);
  }

  start(job: Omit<Job, "startedAt"> & Partial<Job>): void {
    this.#put({ startedAt: Date.now(), ...job, label: oneLine(job.label) });
  }

  /** Like the three below, it does nothing for a job that is not running. */
  update(id: string, patch: Partial<Job>): void {
    const job = this.get(id);
    if (job) this.#put({ ...job, ...patch });
  }

  append(id: string, text: string): void {
    if (this.get(id)) this.#outputs.set(id, appendOutput(this.output(id), text));
  }

  /** For a harness that tells all of the output each time. */
  replaceOutput(id: string, text: string): void {
    this.#outputs.delete(id);
    this.append(id, text);
  }

  end(id: string, outcome: JobEnd["outcome"], output = this.#outputs.get(id)): void {
    const job = this.get(id);
    if (!job) return;
    this.#running.delete(id);
    this.#outputs.delete(id);
    this.emit({ type: "job", job: { ...job, end: { outcome, at: Date.now() } }, output });
  }

  output(id: string): JobOutput {
    return this.#outputs.get(id) ?? { text: "" };
  }

  #put(job: Job): void {
    this.#running.set(job.id, job);
    this.emit({ type: "job", job });
  }
}
