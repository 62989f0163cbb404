/** Something that runs for a session, other than a turn or a delegate. */
export interface Job {
  id: string;
  /** `shell` is a `!command` of the user's, which the host runs. All others are the agent's. */
  kind: "command" | "monitor" | "workflow" | "wakeUp" | "task" | "shell";
  /** One line: its description, or else its command. */
  label: string;
  /** A `!command` as it was typed, where `label` is not that. */
  command?: string;
  /** Milliseconds since the epoch, as are the other times. */
  startedAt: number;
  /** The item of the call that started it. */
  toolId?: string;
  /** Set while the turn waits for it. Stopping the turn ends it. */
  isForeground?: true;
  /** Whether `running.output` has anything to give. */
  hasOutput?: true;
  /** When a wake-up next fires, where that is known. */
  dueAt?: number;
  /** How a wake-up repeats, in the harness's words. */
  repeats?: string;
  end?: JobEnd;
  /** The prompt with which the model was told of a `!command`. */
  promptId?: string;
}

export interface JobEnd {
  outcome: "completed" | "failed" | "stopped";
  at: number;
  exitCode?: number;
}

export interface JobOutput {
  text: string;
  /** Set where this is only the end of it. */
  isCut?: boolean;
}

/** What goes on beside the turn, and would end with the session. */
export function backgroundJobs(jobs: Job[] = []): Job[] {
  return jobs.filter(({ end, isForeground }) => !end && !isForeground);
}

/** Those of them that end with the agent's process. */
export function agentJobs(jobs?: Job[]): Job[] {
  return backgroundJobs(jobs).filter(({ kind }) => kind !== "shell");
}

/** A command is run only between turns, so it cannot join one. */
export function canSteerWith({ text }: { text: string }): boolean {
  return !text.trimStart().startsWith("/");
}
