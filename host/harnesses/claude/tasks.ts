import type { Query, SDKMessage, SDKTaskStartedMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Job, JobEnd, JobOutput } from "../../protocol/jobs.ts";
import type { JobList } from "../job_list.ts";
import { type Entry, toolCallsOf, toolResultsOf } from "./transcript/entry.ts";

/** What the SDK's types leave out. */
type TaskQuery = Query & { getTaskOutput(id: string): Promise<{ output: string; truncated: boolean }> };
type WorkflowProgress = { workflow_progress?: { label?: string; state?: string }[] };

/** The CLI tells of a foreground command only once that has run for this long. */
const FOREGROUND_DELAY_MS = 3000;
/** These are delegations. */
const AGENT_TASKS = ["local_agent", "in_process_teammate"];

/** Claude Code's commands, monitors and workflows, as jobs. */
export class Tasks {
  readonly #jobs: JobList;
  readonly #query: TaskQuery;
  /** The calls of `Monitor` that have no result yet. Its tasks look like any other command's. */
  readonly #monitorCalls = new Set<string | undefined>();

  constructor(jobs: JobList, query: Query) {
    this.#jobs = jobs;
    this.#query = query as TaskQuery;
  }

  /** Takes every message, a subagent's too. */
  receive(message: SDKMessage & WorkflowProgress): void {
    for (const { id, name } of toolCallsOf(message as Entry)) if (name === "Monitor") this.#monitorCalls.add(id);
    for (const { tool_use_id } of toolResultsOf(message as Entry)) this.#monitorCalls.delete(tool_use_id);
    if (message.type !== "system") return;
    switch (message.subtype) {
      case "task_started":
        return this.#start(message);
      case "task_updated":
        if (message.patch.is_backgrounded) this.#jobs.update(message.task_id, { isForeground: undefined });
        return;
      case "task_progress": {
        const steps = message.workflow_progress?.flatMap(({ label, state }) =>
          label && state ? `${label}: ${state}` : []
        );
        if (steps) this.#jobs.replaceOutput(message.task_id, steps.join("\n"));
        return;
      }
      case "task_notification":
        return void this.#end(message.task_id, message.status);
    }
  }

  async output(id: string): Promise<JobOutput> {
    const kind = this.#jobs.get(id)?.kind;
    if (kind !== "command" && kind !== "monitor") return this.#jobs.output(id);
    const { output, truncated } = await this.#query.getTaskOutput(id);
    return { text: output, isCut: truncated };
  }

  #start(task: SDKTaskStartedMessage): void {
    const { task_id: id, task_type: type = "", tool_use_id: toolId, description } = task;
    if (task.ambient || AGENT_TASKS.includes(type)) return;
    const byType: Partial<Record<string, Job["kind"]>> = { local_bash: "command", local_workflow: "workflow" };
    const kind = this.#monitorCalls.has(toolId) ? "monitor" : byType[type] ?? "task";
    this.#jobs.start({
      id,
      kind,
      label: description || (task.workflow_name ?? type),
      toolId,
      ...kind !== "task" && { hasOutput: true },
      ...task.is_backgrounded === false && { isForeground: true, startedAt: Date.now() - FOREGROUND_DELAY_MS },
    });
  }

  async #end(id: string, outcome: JobEnd["outcome"]): Promise<void> {
    const job = this.#jobs.get(id);
    // The process may be gone by the time that somebody looks.
    const output = job && !job.isForeground ? await this.output(id).catch(() => undefined) : undefined;
    this.#jobs.end(id, outcome, output);
  }
}
