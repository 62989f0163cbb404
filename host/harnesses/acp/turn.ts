import type { ContentChunk, PlanEntry, SessionUpdate, StopReason, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Item, ToolItem } from "../../protocol/items.ts";
import type { HarnessId } from "../../protocol/models.ts";
import { problem } from "../../protocol/problem.ts";
import { TurnItems } from "../event_stream.ts";
import type { AgentEvent, HostTool, Refusal, TurnEnd } from "../harness.ts";
import { JobList } from "../job_list.ts";
import { refusalIn } from "./connection.ts";
import type { Profile } from "./profile.ts";
import { Subagents } from "./subagents.ts";
import { type Call, cardOf, mergeCall, resultOf } from "./tool_calls.ts";

const CUT_SHORT = {
  max_tokens: "acpReplyTooLong",
  refusal: "acpReplyRefused",
  max_turn_requests: "acpTooManySteps",
} as const;

interface TurnParts {
  harness: HarnessId;
  name: string;
  profile: Profile;
  tools: HostTool[];
  emit(event: AgentEvent): void;
}

/** A tool call and the item that shows it. Agents may use a call's id again, so the item has its own. */
export interface ShownCall {
  item: ToolItem;
  call: Call;
  /** Set once something that knows better than ACP has named the item. */
  isNamed?: boolean;
  isDenied?: boolean;
  isOver?: boolean;
}

/** Makes the items of one turn from ACP's updates. */
export class Turn {
  readonly subagents: Subagents;
  readonly jobs: JobList;
  readonly hostTools: readonly string[];
  /** Set while the agent answers the host, and not the user. */
  isMuted = false;
  isStopped = false;
  /** Set once a request has been answered in full. */
  isAnswered = false;
  /** Called after each change to a tool call. */
  onCall?: () => void;
  readonly #parts: TurnParts;
  readonly #items: TurnItems;
  readonly #calls = new Map<string, ShownCall>();
  readonly #over = new AbortController();
  #messageId?: string | null;
  /** Set from a retry until the model has answered in full. */
  #retry?: { refusal?: Refusal };

  constructor(parts: TurnParts) {
    this.#parts = parts;
    this.#items = new TurnItems(parts.emit);
    this.jobs = new JobList(parts.emit);
    this.subagents = new Subagents(parts);
    this.hostTools = parts.tools.map(({ name }) => name);
  }

  /** Aborts when the turn is stopped or has ended. */
  get over(): AbortSignal {
    return this.#over.signal;
  }

  get items(): readonly Item[] {
    return this.#items.all;
  }

  get openCalls(): ShownCall[] {
    return [...this.#calls.values()].filter(({ isOver }) => !isOver);
  }

  /** An update of a kind that is not known here changes nothing. */
  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        return this.#addChunk("text", update);
      case "agent_thought_chunk":
        return this.#addChunk("thinking", update);
      case "tool_call":
        if (this.#calls.get(update.toolCallId)?.isOver) this.#calls.delete(update.toolCallId);
        return void this.updateCall(update);
      case "tool_call_update":
        return void this.updateCall(update);
      case "plan":
        return this.#showPlan(update.entries);
      case "usage_update":
        this.isAnswered = true;
        this.#retry = undefined;
    }
  }

  updateCall(update: ToolCallUpdate): ShownCall {
    const known = this.#calls.get(update.toolCallId);
    if (known?.isOver) return known;
    const call = mergeCall(known?.call, update);
    const card = cardOf(call, this.hostTools);
    const shown = known ?? { call, item: { kind: "tool", id: crypto.randomUUID(), ...card } };
    shown.call = call;
    this.#calls.set(update.toolCallId, shown);
    if (!known) this.#items.endStreams();
    if (!shown.isNamed) this.#show(shown, card);
    if (shown.item.name === "Agent" && call.status && call.status !== "pending" && !shown.isDenied) {
      this.subagents.start(shown.item);
    }
    if (call.kind === "execute" && call.status === "in_progress") this.#follow(shown);
    if (call.status === "completed" || call.status === "failed") this.#finish(shown);
    this.onCall?.();
    return shown;
  }

  nameCall(shown: ShownCall, card: Pick<ToolItem, "name" | "input">): void {
    shown.isNamed = true;
    this.#show(shown, card);
  }

  /** Shows a call's real name and input, where ACP gave only a title. */
  refineCall({ id, ...card }: Pick<ToolItem, "id" | "name" | "input">): void {
    const shown = this.#calls.get(id);
    if (shown && !shown.isNamed && shown.call.diffs.length === 0) this.nameCall(shown, card);
  }

  outcomeOf(stopReason: StopReason, { expectsReply }: { expectsReply: boolean }): TurnEnd {
    const { name } = this.#parts;
    if (stopReason === "cancelled") return { outcome: "stopped" };
    if (stopReason !== "end_turn" && stopReason in CUT_SHORT) {
      return { outcome: "failed", problem: problem(CUT_SHORT[stopReason], name) };
    }
    // An agent also reports a normal end when it has given up on a broken stream, or a filter left nothing.
    if (this.#retry) return { outcome: "failed", problem: problem("harnessGaveUp", name), ...this.#retry };
    const isSilent = this.#items.all.every(({ kind }) => kind === "thinking");
    return expectsReply && isSilent
      ? { outcome: "failed", problem: problem("acpNoReply", name) }
      : { outcome: "completed" };
  }

  stop(): void {
    this.isStopped = true;
    this.#over.abort();
  }

  end(): void {
    this.#over.abort();
    this.subagents.endAll(this.isStopped ? "stopped" : "interrupted");
    for (const { id } of this.jobs.all) this.jobs.end(id, "stopped");
    this.#items.endTurn();
  }

  #addChunk(kind: "text" | "thinking", chunk: ContentChunk & SessionUpdate): void {
    const { profile, name, emit } = this.#parts;
    const aside = profile.readAside?.(chunk);
    if (aside?.retry) {
      this.#items.dropStreams();
      this.#retry = { refusal: refusalIn(aside.retry) };
      emit({ type: "retrying", problem: problem("harnessRetrying", name, aside.retry), ...this.#retry });
    }
    const { content, messageId } = chunk;
    if (aside || this.isMuted || content.type !== "text" || !content.text) return;
    const last = this.#items.all.at(-1);
    if (last?.kind === kind && last.streaming && messageId === this.#messageId) {
      return this.#items.emit({ type: "delta", itemId: last.id, text: content.text });
    }
    this.#messageId = messageId;
    this.#items.endStreams();
    this.#items.put({ kind, id: crypto.randomUUID(), text: content.text, streaming: true });
  }

  #show(shown: ShownCall, card: Pick<ToolItem, "name" | "input">): void {
    const current = this.#items.find(shown.item.id);
    shown.item = { ...shown.item, ...card };
    if (JSON.stringify(current) !== JSON.stringify(shown.item)) this.#items.put(shown.item);
  }

  #follow({ item: { id, input }, call }: ShownCall): void {
    const label = String(input.command);
    if (!this.jobs.get(id)) this.jobs.start({ id, toolId: id, kind: "command", label, isForeground: true });
    const { text } = resultOf(call);
    this.jobs.replaceOutput(id, text);
    if (text && !this.jobs.get(id)?.hasOutput) this.jobs.update(id, { hasOutput: true });
  }

  #finish(shown: ShownCall): void {
    const result = shown.isDenied ? { text: "", isError: true, denied: { reason: "" } } : resultOf(shown.call);
    shown.isOver = true;
    shown.item = { ...shown.item, result };
    this.#items.emit({ type: "tool_result", itemId: shown.item.id, result });
    const status = this.isStopped || shown.isDenied ? "stopped" : result.isError ? "failed" : "completed";
    this.jobs.end(shown.item.id, status);
    this.subagents.end(shown.item.id, status, { result: result.text, rawOutput: shown.call.rawOutput });
  }

  #showPlan(entries: PlanEntry[]): void {
    const input = { todos: entries.map(({ content, status }) => ({ content, status })) };
    const last = this.#items.all.at(-1);
    // A plan that follows the call which wrote it, or another plan, takes that row.
    const id = last?.kind === "tool" && last.name === "TodoWrite" ? last.id : crypto.randomUUID();
    this.#items.endStreams();
    this.#items.put({ kind: "tool", id, name: "TodoWrite", input, result: { text: "", isError: false } });
  }
}
