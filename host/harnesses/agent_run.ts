import type { Item } from "../protocol/items.ts";
import { type DockError, dockError, problem, toProblem } from "../protocol/problem.ts";
import { reduceItems } from "../protocol/reducer.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import { supervise, type Supervisor } from "./supervise_task.ts";
import type { AgentOptions, AgentReport, CliId, Place } from "./task_harness.ts";
import { CLI_NAMES } from "./task_registry.ts";

/** A child's conversation as far as it has come. */
export class Conversation {
  items: Item[] = [];
  #closed = false;

  constructor(private readonly onEvent: (event: ConversationEvent) => void) {}

  emit(event: ConversationEvent): void {
    if (this.#closed) return;
    this.items = reduceItems(this.items, event);
    this.onEvent(event);
  }

  put(item: Item): void {
    this.emit({ type: "item", item });
  }

  find(id: string): Item | undefined {
    return this.items.findLast((item) => item.id === id);
  }

  /** Says that the model API failed and is being tried again. Tries in a row share one notice. */
  retrying(id: CliId, cause: string): void {
    // A reply that was cut off comes again from its start.
    for (const item of this.items) if ("streaming" in item) this.emit({ type: "item_removed", itemId: item.id });
    const last = this.items.at(-1);
    const isRepeat = last?.kind === "notice" && last.problem.code === "harnessRetrying";
    const retry = problem("harnessRetrying", CLI_NAMES[id], cause);
    this.put({ kind: "notice", id: isRepeat ? last.id : crypto.randomUUID(), severity: "warning", problem: retry });
  }

  endStreams(): void {
    for (const item of this.items) {
      if ("streaming" in item) this.put({ kind: item.kind, id: item.id, text: item.text });
    }
  }

  /** Leaves nothing looking as if it were still going on. */
  close(): void {
    this.endStreams();
    for (const item of this.items) {
      if (item.kind !== "tool" || item.result) continue;
      this.emit({ type: "tool_result", itemId: item.id, result: { text: "", isError: true } });
    }
    this.#closed = true;
  }
}

export function signedOut(id: CliId, { remote }: Place): DockError {
  return remote
    ? dockError("harnessSignedOutThere", CLI_NAMES[id], id, remote.name)
    : dockError("harnessSignedOut", CLI_NAMES[id], id);
}

/** What all harnesses' runs share: `work` drives the CLI through one task, and however it ends there is a report. */
export async function runAgent(
  id: CliId,
  options: AgentOptions,
  work: (supervisor: Supervisor, conversation: Conversation) => Promise<void>,
): Promise<AgentReport> {
  const conversation = new Conversation(options.onEvent);
  conversation.put({ kind: "prompt", id: crypto.randomUUID(), text: options.prompt, attachments: [] });
  let ending: Omit<AgentReport, "text"> = { outcome: "completed" };
  try {
    await supervise(id, options, (supervisor) => work(supervisor, conversation));
  } catch (error) {
    ending = options.signal.aborted ? { outcome: "stopped" } : { outcome: "failed", failure: toProblem(error) };
  }
  conversation.close();
  const reply = conversation.items.findLast((item) => item.kind === "text");
  return { ...ending, text: reply?.kind === "text" ? reply.text : "" };
}
