import type { AgentEvent, Message } from "../harnesses/harness.ts";
import type { Host, SessionExtension } from "../host.ts";
import type { Job, JobOutput } from "../protocol/jobs.ts";
import type { SessionEvent } from "../protocol/session.ts";
import type { AgentSource, ContextNote } from "../sessions/extension.ts";
import type { Session } from "../sessions/session.ts";
import { ShellRuns } from "./shell_runs.ts";
import { Steering } from "./steering.ts";

/** How many of the agent's ended jobs still show their outcome and output on their cards. */
const KEPT_ENDED = 10;

/** All that runs for one session beside its turn and delegates: its agent's jobs, and the user's own commands. */
export class RunningWork implements SessionExtension {
  readonly shell: ShellRuns;
  readonly steering: Steering;
  readonly #session: Session;
  readonly #agentJobs = new Map<string, { job: Job; output?: JobOutput }>();

  constructor(host: Host, session: Session) {
    this.#session = session;
    this.shell = new ShellRuns(host, session, () => this.#publish());
    this.steering = new Steering(session);
  }

  opened(): void {
    this.#publish();
  }

  async output(jobId: string): Promise<JobOutput> {
    const known = this.#agentJobs.get(jobId);
    if (!known) return this.shell.output(jobId);
    // An agent that has gone says so in its events.
    const live = !known.job.end && await this.#session.life.agent?.jobOutput?.(jobId).catch(() => undefined);
    if (live) known.output = live;
    return known.output ?? { text: "" };
  }

  async stop(jobId: string): Promise<void> {
    const job = this.#agentJobs.get(jobId)?.job;
    const { life, memory } = this.#session;
    if (!job) return await this.shell.stop(jobId);
    if (job.end) return;
    // Held, since the end of its last job can let the process go before it has answered.
    await life.hold((agent) => agent?.stopJob?.(jobId));
    if (job.kind !== "wakeUp") return;
    // A harness may only be able to hold it back, and may bring it back with the conversation.
    const stoppedWakeUps = [...memory.thread.stoppedWakeUps ?? [], { id: job.id, label: job.label }];
    memory.note({ thread: { stoppedWakeUps } });
    life.dispatch({ type: "due", due: "release" });
  }

  context(message: Message): ContextNote | undefined {
    return message.author === "user" ? this.shell.noteFor(message.id) : undefined;
  }

  onEvent(event: SessionEvent): void {
    this.shell.onEvent(event);
    if (event.type !== "turn_ended") return;
    this.steering.turnEnded();
    this.#session.log.updateInfo({ isCompacting: undefined });
  }

  onAgentEvent(event: AgentEvent, { childId }: AgentSource): void {
    if (childId) return;
    switch (event.type) {
      case "job":
        this.#put(event.job, event.output);
        return this.#publish();
      case "compacting":
        return this.#session.log.updateInfo({ isCompacting: event.isCompacting || undefined });
      case "steered":
        return this.steering.taken(event.messageId);
      case "closed":
        for (const { job } of [...this.#agentJobs.values()]) {
          if (!job.end) this.#put({ ...job, end: { outcome: "stopped", at: Date.now() } });
        }
        return this.#publish();
    }
  }

  close(): Promise<void> {
    return this.shell.close();
  }

  #put(job: Job, output = this.#agentJobs.get(job.id)?.output): void {
    // A foreground command's card has its result.
    if (job.end && (job.isForeground || !job.toolId)) return void this.#agentJobs.delete(job.id);
    this.#agentJobs.set(job.id, { job, output });
    const ended = [...this.#agentJobs.values()].map(({ job }) => job).filter(({ end }) => end);
    for (const { id } of ended.sort((a, b) => a.end!.at - b.end!.at).slice(0, -KEPT_ENDED)) this.#agentJobs.delete(id);
  }

  #publish(): void {
    const jobs = [...[...this.#agentJobs.values()].map(({ job }) => job), ...this.shell.jobs];
    this.#session.log.updateInfo({ jobs: jobs.length > 0 ? jobs : undefined });
  }
}
