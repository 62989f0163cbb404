import { addUsage, type Usage } from "../protocol/delegation.ts";
import type { Level, ModelEntry } from "../protocol/models.ts";
import { DockError, type Problem, problem, toProblem } from "../protocol/problem.ts";
import type { ConversationEvent, TurnOutcome } from "../protocol/session.ts";
import { lastReply } from "../rules/reply.ts";
import { TurnItems } from "./event_stream.ts";
import type { Agent, AgentEvent, Harness, OpenOptions, Selection } from "./harness.ts";
import { signedOut } from "./process/program.ts";
import { within } from "./process/running_cli.ts";

/** How long a child that is stopped has to end its turn, before its process is ended. */
const STOP_MILLISECONDS = 1000;

export interface Task
  extends Pick<OpenOptions, "place" | "rights" | "attended" | "subagents" | "gate" | "ask" | "beforeTool" | "signal"> {
  prompt: string;
  /** Empty for no override of any kind. */
  model: string;
  /** Picks the level once the model that will run is known. `off` or nothing sends none. */
  chooseLevel(model: ModelEntry | undefined): Level | undefined;
  /** The child's own conversation. */
  onItem(event: ConversationEvent): void;
  /** What the model API really gets, each time more of it is known. First called once the agent has started. */
  onSelection(selection: Pick<Selection, "modelId" | "thinkingLevel"> & { warning?: Problem }): void;
  /** The total so far, its own subagents included. */
  onUsage(usage: Usage): void;
  /** Every event but those of its own conversation, such as its subagents' records and items. */
  onEvent(event: AgentEvent, nativeId: string): void;
}

export interface TaskReport {
  outcome: TurnOutcome;
  /** The last reply. */
  text: string;
  failure?: Problem;
}

const sum = (usages: Iterable<Usage>): Usage => [...usages].reduce((total, each) => addUsage(total, each));

function requireAllowed(gate: OpenOptions["gate"], model = ""): void {
  const barred = gate?.whyBarred(model);
  if (barred) throw new DockError(barred);
}

/** Tries in a row share one notice. */
function showRetry(items: TurnItems, retry: Problem): void {
  items.dropStreams();
  const last = items.all.at(-1);
  const isRepeat = last?.kind === "notice" && last.problem.code === retry.code;
  items.put({ kind: "notice", id: isRepeat ? last.id : crypto.randomUUID(), severity: "warning", problem: retry });
}

/** @throws {DockError} Unless the agent's one turn completes. */
async function follow(harness: Harness, agent: Agent, task: Task, items: TurnItems): Promise<void> {
  const requests = new Map<string, Usage>();
  let refusedKeys = 0;
  for await (const event of agent.events) {
    if (task.signal.aborted) break;
    const isItem = event.type === "item" || "itemId" in event;
    if (isItem && event.delegationId === undefined) items.emit(event);
    else task.onEvent(event, agent.nativeId);

    switch (event.type) {
      case "retrying":
        // Asking again with the same key would take minutes to fail in the same way.
        if (event.refusal === "signIn" && ++refusedKeys > 1) throw signedOut(harness, task.place);
        showRetry(items, event.problem);
        break;
      case "selection":
        if (event.selection.modelId) task.onSelection(event.selection);
        break;
      case "model_switched":
        task.onSelection({
          modelId: event.to,
          warning: problem("harnessChangedModel", harness.name, event.from, event.to),
        });
        break;
      case "request":
        task.onUsage(sum(requests.set(event.request.id, event.request.usage).values()));
        break;
      case "totals":
        if (Object.keys(event.totals).length > 0) task.onUsage(sum(Object.values(event.totals)));
        break;
      case "turn_ended":
      case "closed":
        if (event.type === "turn_ended" && event.outcome === "completed") return;
        throw new DockError(event.problem ?? problem("harnessFailed", harness.name, "interrupted"));
    }
  }
  task.signal.throwIfAborted();
}

/** A child: an agent that is opened, sent one prompt and closed. However it ends, there is a report and no process. */
export async function runTask(harness: Harness, task: Task): Promise<TaskReport> {
  const { place, rights, attended, subagents, gate, ask, beforeTool, signal, model, prompt: text } = task;
  const items = new TurnItems(task.onItem);
  const prompt = { id: crypto.randomUUID(), text, attachments: [] };
  items.put({ kind: "prompt", ...prompt });
  let ending: Omit<TaskReport, "text"> = { outcome: "completed" };
  let agent: Agent | undefined;
  // An agent that waits for the host would take a closed pipe for an answer, and call the model again.
  const ended = new AbortController();
  let stopping: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    if (agent) await within(STOP_MILLISECONDS, agent.interrupt().catch(() => {}));
    ended.abort(signal.reason);
  };
  signal.addEventListener("abort", () => stopping = stop(), { signal: ended.signal });
  try {
    signal.throwIfAborted();
    requireAllowed(gate, model);
    const bare = { role: "child" as const, instructions: [], tools: [], mcpServers: {} };
    agent = await harness.open({
      ...bare,
      place,
      choice: { model },
      rights,
      attended,
      subagents,
      gate,
      ask,
      beforeTool,
      signal: ended.signal,
    });
    const level = task.chooseLevel(agent.selection.entry);
    const selection = level && level !== "off" ? await agent.select({ level }) : agent.selection;
    const { modelId, thinkingLevel } = selection === "restart" ? agent.selection : selection;
    task.onSelection({ modelId, thinkingLevel });
    requireAllowed(gate, modelId);
    // Not every harness can hold its first request.
    if (await gate?.admit({ modelId }, signal) === false) throw new DOMException("Not admitted", "AbortError");
    // Another model wrote the task.
    agent.send({ ...prompt, author: "host" });
    await follow(harness, agent, task, items);
  } catch (error) {
    ending = signal.aborted ? { outcome: "stopped" } : { outcome: "failed", failure: toProblem(error) };
  }
  await stopping;
  await agent?.close();
  ended.abort();
  const reply = lastReply(items.all) ?? "";
  items.endTurn();
  return { ...ending, text: reply };
}
