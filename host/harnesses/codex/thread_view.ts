import type { TextItem } from "../../protocol/items.ts";
import type { ConversationEvent } from "../../protocol/session.ts";
import { TurnItems } from "../event_stream.ts";
import type { JobList } from "../job_list.ts";
import type { AppServer } from "./app_server.ts";
import type { FileUpdateChange, ThreadItem, Turn } from "./generated.ts";
import { deniedResult, endingItem, innerCommand, planItem, toItems } from "./items.ts";
import type { Notification } from "./methods.ts";

/** The conversation of one thread, the agent's own or a subagent's, as its notifications come. */
export class ThreadView {
  readonly items: TurnItems;
  /** The reasons typed on a Deny, by item id. */
  readonly denials = new Map<string, string>();
  /** The changes that Codex has announced, by item id, since its request to make them does not name them. */
  readonly patches = new Map<string, FileUpdateChange[]>();
  /** The turn of each command that has not ended. One can outlive its turn, so they are not among `items`. */
  readonly #commands = new Map<string, string>();
  /** Codex tells of a command that was stopped as of one that failed. */
  readonly #stopping = new Set<string>();

  constructor(
    private readonly server: AppServer,
    private readonly threadId: string,
    private readonly emit: (event: ConversationEvent) => void,
    private readonly jobs: JobList,
  ) {
    this.items = new TurnItems(emit);
  }

  get runsCommands(): boolean {
    return this.#commands.size > 0;
  }

  receive({ method, params }: Notification): void {
    switch (method) {
      case "item/started":
      case "item/completed":
        return this.#put(params.item, params.turnId, method === "item/completed");
      case "item/commandExecution/outputDelta":
        return this.jobs.append(params.itemId, params.delta);
      case "thread/tokenUsage/updated":
        // It comes once a reply's calls have been answered.
        return this.#leaveCommands();
      case "item/agentMessage/delta":
        return this.#append("text", params.itemId, params.delta);
      case "item/reasoning/summaryTextDelta":
        return this.#append("thinking", params.itemId, params.delta);
      case "item/reasoning/summaryPartAdded":
        return this.items.find(params.itemId) && this.#append("thinking", params.itemId, "\n\n");
      case "turn/plan/updated":
        return this.items.put(planItem(params.turnId, params.plan));
      case "error":
        return params.willRetry ? this.items.dropStreams() : undefined;
    }
  }

  /** Settles a turn's rows, and gives the reply that it cut off. A stopped turn takes its commands with it. */
  async endTurn({ id, status, error }: Turn): Promise<TextItem | undefined> {
    const cut = this.items.all.filter((item): item is TextItem => "streaming" in item);
    for (const { kind, id } of cut) if (kind === "thinking") this.items.emit({ type: "item_removed", itemId: id });
    this.items.endTurn();
    this.patches.clear();
    if (status !== "completed") {
      this.emit({ type: "item", item: endingItem(id, status === "failed" ? error?.message ?? "" : undefined) });
    }
    if (this.runsCommands) await this.#settleCommands(status === "interrupted" ? id : undefined).catch(() => {});
    this.#leaveCommands();
    return cut.findLast(({ kind }) => kind === "text");
  }

  /** Does nothing for a command of another thread. */
  async stopCommand(itemId: string): Promise<void> {
    if (!this.#commands.has(itemId)) return;
    const { server, threadId } = this;
    const { data: running } = await server.call("thread/backgroundTerminals/list", { threadId });
    const processId = running.find((each) => each.itemId === itemId)?.processId;
    if (!processId) return;
    this.#stopping.add(itemId);
    await server.call("thread/backgroundTerminals/terminate", { threadId, processId });
  }

  close(): void {
    this.items.endTurn();
    for (const itemId of this.#commands.keys()) this.#giveUp(itemId);
  }

  #put(item: ThreadItem, turnId: string, done: boolean): void {
    if (item.type === "fileChange" && !done) this.patches.set(item.id, item.changes);
    const isCommand = item.type === "commandExecution";
    if (isCommand && done) this.#endCommand(item.id, item.status === "completed" ? "completed" : "failed");
    else if (isCommand) this.#startCommand(item.id, item.command, turnId);
    for (const row of toItems(item, done)) {
      if (row.kind === "tool" && row.result?.denied) row.result = deniedResult(this.denials.get(item.id));
      const to = isCommand ? { emit: this.emit } : this.items;
      to.emit({ type: "item", item: row });
      if (row.kind === "tool" && row.result) to.emit({ type: "tool_result", itemId: row.id, result: row.result });
    }
  }

  #startCommand(id: string, command: string, turnId: string): void {
    this.#commands.set(id, turnId);
    this.jobs.start({
      id,
      toolId: id,
      kind: "command",
      label: innerCommand(command),
      isForeground: true,
      hasOutput: true,
    });
  }

  #endCommand(id: string, outcome: "completed" | "failed" | "stopped"): boolean {
    this.jobs.end(id, this.#stopping.delete(id) ? "stopped" : outcome);
    return this.#commands.delete(id);
  }

  /** The model has gone on without the commands that still run. */
  #leaveCommands(): void {
    for (const id of this.#commands.keys()) this.jobs.update(id, { isForeground: undefined });
  }

  #append(kind: TextItem["kind"], id: string, text: string): void {
    if (this.items.find(id)) this.items.emit({ type: "delta", itemId: id, text });
    else if (text) this.items.put({ kind, id, text, streaming: true });
  }

  /** Codex leaves a command running when its turn is interrupted. */
  async #settleCommands(stoppedTurn: string | undefined): Promise<void> {
    const { server, threadId } = this;
    const { data: running } = await server.call("thread/backgroundTerminals/list", { threadId });
    for (const [itemId, turnId] of [...this.#commands]) {
      const processId = running.find((each) => each.itemId === itemId)?.processId;
      if (processId && turnId !== stoppedTurn) continue;
      if (processId) await server.call("thread/backgroundTerminals/terminate", { threadId, processId });
      this.#giveUp(itemId);
    }
  }

  #giveUp(itemId: string): void {
    if (this.#endCommand(itemId, "stopped")) {
      this.emit({ type: "tool_result", itemId, result: { text: "", isError: true } });
    }
  }
}
