import type { HookJSONOutput, SessionCronSummary } from "@anthropic-ai/claude-agent-sdk";
import type { Job } from "../../protocol/jobs.ts";
import { oneLine } from "../../rules/titles.ts";
import type { JobList } from "../job_list.ts";
import { type Entry, toolCallsOf, toolResultsOf } from "./transcript/entry.ts";

/** With what the SDK's types leave out. */
type Cron = SessionCronSummary & { loop?: boolean; next_fire_at?: number };
type Stopped = Pick<Job, "id" | "label">;

interface Scheduled {
  /** Of `ScheduleWakeup`. */
  scheduledFor?: number;
  /** Of `CronCreate`. */
  id?: string;
  nextFireAt?: number;
  recurring?: boolean;
  humanSchedule?: string;
}

const SCHEDULING_TOOLS = ["ScheduleWakeup", "CronCreate"];
/** The result of `ScheduleWakeup` names no id, only the time. */
const LOOP = "loop:";

/** Goes by the prompt, since the call's result and the CLI's list come in either order, and can differ in the time. */
const loopId = (known: Stopped[], prompt: string): string | undefined =>
  known.findLast(({ id, label }) => id.startsWith(LOOP) && label === oneLine(prompt))?.id;

/**
 * The prompts that Claude Code has scheduled for itself, as jobs. Only its model can delete a cron job, so one that the
 * user stops is held back whenever it fires.
 */
export class WakeUps {
  readonly #jobs: JobList;
  /** The prompt of each scheduling call that has no result yet. */
  readonly #calls = new Map<string | undefined, string>();
  #stopped: Stopped[];

  constructor(jobs: JobList, stopped: Stopped[] = []) {
    this.#jobs = jobs;
    this.#stopped = stopped;
  }

  get pending(): Job[] {
    return this.#jobs.all.filter(({ kind }) => kind === "wakeUp");
  }

  /** Follows the calls, since a turn that is stopped or fails ends without the CLI's own list. */
  receive(message: Entry & { wakeup_source?: string }): void {
    for (const { id, name = "", input } of toolCallsOf(message)) {
      if (SCHEDULING_TOOLS.includes(name)) this.#calls.set(id, String(input?.prompt ?? ""));
    }
    for (const { tool_use_id: toolId } of toolResultsOf(message)) {
      const label = this.#calls.get(toolId);
      if (this.#calls.delete(toolId)) this.#scheduled(label!, toolId, Object(message.tool_use_result));
    }
    if (!message.wakeup_source) return;
    for (const { id, repeats, dueAt = 0 } of this.pending) {
      if (!repeats && dueAt <= Date.now()) this.#jobs.end(id, "completed");
    }
  }

  /** Takes the CLI's own list, which comes as a turn ends. */
  listed(crons: Cron[]): void {
    const idOf = ({ id, loop, prompt, next_fire_at: dueAt }: Cron): string =>
      loop ? loopId([...this.#stopped, ...this.pending], prompt) ?? LOOP + dueAt : id;
    const live = new Map(crons.map((cron) => [idOf(cron), cron]));
    for (const { id } of this.#stopped) live.delete(id);
    for (const { id } of this.pending) if (!live.has(id)) this.#jobs.end(id, "stopped");
    for (const [id, { prompt: label, recurring, schedule, next_fire_at: dueAt }] of live) {
      if (this.#jobs.get(id)) this.#jobs.update(id, { dueAt });
      else this.#jobs.start({ id, kind: "wakeUp", label, dueAt, ...recurring && { repeats: schedule } });
    }
  }

  /** Says whether the CLI itself can cancel it. */
  stop({ id, label }: Job): boolean {
    this.#stopped = [...this.#stopped, { id, label }];
    this.#jobs.end(id, "stopped");
    return id.startsWith(LOOP);
  }

  /** Answers the hook for a prompt that nobody sent. */
  admit(prompt: string): HookJSONOutput {
    const isIt = ({ label }: Stopped): boolean => label === oneLine(prompt);
    const isStopped = this.#stopped.some(isIt) && !this.pending.some(isIt);
    return isStopped ? { decision: "block", reason: "The user has stopped this wake-up." } : {};
  }

  #scheduled(label: string, toolId: string | undefined, result: Scheduled): void {
    const id = result.scheduledFor ? loopId(this.pending, label) ?? LOOP + result.scheduledFor : result.id;
    if (!id) return;
    this.#stopped = this.#stopped.filter((each) => each.id !== id && each.label !== oneLine(label));
    const dueAt = result.scheduledFor ?? result.nextFireAt;
    this.#jobs.start({
      id,
      kind: "wakeUp",
      label,
      toolId,
      dueAt,
      ...result.recurring && { repeats: result.humanSchedule },
    });
  }
}
