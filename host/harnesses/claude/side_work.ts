import type { HookCallback, Options, Query, SDKMessage, SDKStatusMessage } from "@anthropic-ai/claude-agent-sdk";
import type { JobOutput } from "../../protocol/jobs.ts";
import type { AgentEvent, Message, OpenOptions } from "../harness.ts";
import { JobList } from "../job_list.ts";
import type { ClaudeCli } from "./claude_cli.ts";
import { Tasks } from "./tasks.ts";
import type { Entry } from "./transcript/entry.ts";
import { userMessage } from "./user_message.ts";
import { WakeUps } from "./wake_ups.ts";

/** What the SDK's types leave out. */
type QueueQuery = Omit<Query, "interrupt"> & {
  interrupt(options: { cancelQueued?: boolean; cancelLoopWakeups?: boolean }): Promise<unknown>;
  cancelAsyncMessage(id: string): Promise<boolean>;
};
type LifeCycleMessage = { type: "command_lifecycle"; command_uuid: string; state: string };
type Hooks = NonNullable<Options["hooks"]>;

/** Adds the hooks that `SideWork` needs. It exists once the CLI has started, which is before any of them fires. */
export function withSideWork(hooks: Hooks, { role }: Pick<OpenOptions, "role">, work: () => SideWork): Hooks {
  if (role === "child") return hooks;
  const own = [{ hooks: [((...call) => work().hook(...call)) satisfies HookCallback] }];
  return { ...hooks, Stop: [...hooks.Stop ?? [], ...own], UserPromptSubmit: [...hooks.UserPromptSubmit ?? [], ...own] };
}

/** What goes on in a Claude Code beside the course of a turn: its jobs, and messages that are to join the turn. */
export class SideWork {
  readonly #cli: ClaudeCli;
  readonly #place: OpenOptions["place"];
  readonly #query: QueueQuery;
  readonly #emit: (event: AgentEvent) => void;
  readonly #jobs: JobList;
  readonly #tasks: Tasks;
  readonly #wakeUps: WakeUps;
  /** The ids of the steering messages that wait in the CLI's queue. */
  readonly #waiting = new Set<string>();
  /** What was sent and steered in this turn, which is no wake-up whatever it says. */
  #sentTexts: string[] = [];
  #turn: "none" | "running" | "ending" = "none";

  constructor(
    cli: ClaudeCli,
    { resume, place }: Pick<OpenOptions, "resume" | "place">,
    emit: (event: AgentEvent) => void,
  ) {
    this.#cli = cli;
    this.#place = place;
    this.#query = cli.query as unknown as QueueQuery;
    this.#emit = emit;
    this.#jobs = new JobList(emit);
    this.#tasks = new Tasks(this.#jobs, cli.query);
    this.#wakeUps = new WakeUps(this.#jobs, resume?.stoppedWakeUps);
  }

  get awaitsWakeUp(): boolean {
    return this.#wakeUps.pending.length > 0;
  }

  sending({ text }: Message): void {
    this.#sentTexts = [text];
    this.#turn = "running";
  }

  /** Takes every message, a subagent's too. */
  receive(message: SDKMessage | LifeCycleMessage): void {
    if (message.type === "command_lifecycle" && message.state !== "queued") {
      const { command_uuid: messageId, state } = message;
      if (this.#waiting.delete(messageId) && state === "started") this.#emit({ type: "steered", messageId });
    }
    if (message.type === "system" && message.subtype === "status") this.#statusChanged(message);
    if (message.type === "system" && message.subtype === "init") this.#turn = "running";
    this.#tasks.receive(message as SDKMessage);
    this.#wakeUps.receive(message as Entry);
  }

  steer(message: Message): void {
    if (this.#turn !== "running") return;
    this.#waiting.add(message.id);
    this.#sentTexts.push(message.text);
    this.#cli.send({ ...userMessage(message, this.#place), priority: "next" });
  }

  /** Says whether the turn is over. It is not where the CLI has already gone on with a steering message. */
  async endTurn(): Promise<boolean> {
    await this.#withdrawSteering();
    if (this.#waiting.size > 0) return false;
    this.#sentTexts = [];
    this.#turn = "none";
    return true;
  }

  async interrupt(): Promise<void> {
    this.#turn = "ending";
    await this.#query.interrupt({ cancelQueued: this.#waiting.size > 0 });
  }

  output(id: string): Promise<JobOutput> {
    return this.#tasks.output(id);
  }

  async stop(id: string): Promise<void> {
    const job = this.#jobs.get(id);
    if (job?.kind !== "wakeUp") return job && await this.#query.stopTask(id);
    // The CLI's own way would end a turn too.
    if (this.#wakeUps.stop(job) && this.#turn === "none") await this.#query.interrupt({ cancelLoopWakeups: true });
  }

  readonly hook: HookCallback = async (input) => {
    if (input.hook_event_name === "UserPromptSubmit") {
      return this.#sentTexts.some((text) => input.prompt.endsWith(text)) ? {} : this.#wakeUps.admit(input.prompt);
    }
    if (input.hook_event_name === "Stop" && input.session_crons) this.#wakeUps.listed(input.session_crons);
    await this.#withdrawSteering();
    return {};
  };

  #statusChanged({ status, permissionMode }: SDKStatusMessage): void {
    // A hook of the user's can make a turn go on that was about to end.
    if (status === "requesting" && this.#turn === "ending") this.#turn = "running";
    if (!permissionMode) this.#emit({ type: "compacting", isCompacting: status === "compacting" });
  }

  /** The CLI would make a turn of what is left in its queue, past all that the session checks before one. */
  async #withdrawSteering(): Promise<void> {
    this.#turn = "ending";
    for (const id of [...this.#waiting]) {
      if (await this.#query.cancelAsyncMessage(id).catch(() => false)) this.#waiting.delete(id);
    }
  }
}
