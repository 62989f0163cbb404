import type { Agent, Message, TurnEnd } from "../harnesses/harness.ts";
import { isActive } from "../protocol/delegation.ts";
import type { NoticeItem, PromptItem } from "../protocol/items.ts";
import { problem } from "../protocol/problem.ts";
import type { Prompt } from "../protocol/prompt.ts";
import { promptTitle } from "../rules/titles.ts";
import type { AgentOpener } from "./agent_opener.ts";
import type { Coordinator } from "./coordinator.ts";
import type { EventLog } from "./event_log.ts";
import type { SessionExtension } from "./extension.ts";
import type { FanOutGuard } from "./fan_out_guard.ts";
import type { LiveConversation } from "./live_conversation.ts";
import type { Outbox } from "./outbox.ts";
import { withFilesRead } from "./prompt_limits.ts";
import { missedItems, quoteHistory } from "./quoted_history.ts";
import { ReportQueue } from "./report_queue.ts";
import type { Services } from "./services.ts";
import type { SessionMemory } from "./session_memory.ts";
import type { SessionSelection } from "./session_selection.ts";

interface Parts {
  log: EventLog;
  memory: SessionMemory;
  outbox: Outbox;
  conversation: LiveConversation;
  life: Pick<Coordinator, "state" | "dispatch">;
  selection: Pick<SessionSelection, "publish" | "turnEnded">;
  opener: Pick<AgentOpener, "askedFor" | "folder">;
  fanOut: Pick<FanOutGuard, "newPrompt">;
  extensions: readonly SessionExtension[];
}

type Needs = Pick<Services, "records" | "stored" | "readAttachment">;

const promptItem = ({ id, text, attachments }: Prompt): PromptItem => ({ kind: "prompt", id, text, attachments });

/** What marks a turn that did not complete. */
function endNotice(end: TurnEnd): NoticeItem | undefined {
  const notice = { kind: "notice", id: crypto.randomUUID() } as const;
  if (end.outcome === "stopped") return { ...notice, severity: "info", problem: problem("turnInterrupted") };
  return end.problem && { ...notice, severity: "error", problem: end.problem };
}

/** What goes to a session's agent and when: prompts in the order accepted, and children's reports between them. */
export class Turns {
  readonly #services: Needs;
  readonly #parts: Parts;
  readonly #reports: ReportQueue;
  /** The message of the turn under way; absent in one that the agent began by itself. */
  #messageId?: string;
  #wasAnswered = false;

  constructor(services: Needs, parts: Parts) {
    this.#services = services;
    this.#parts = parts;
    this.#reports = new ReportQueue(services.records, parts.log.view.info.id);
  }

  get #isFree(): boolean {
    const { turn, isClosed } = this.#parts.life.state;
    return turn.is === "none" && !isClosed;
  }

  /** Returns once the prompt is stored. One that was accepted before is ignored. */
  async accept(typed: Prompt, seenReturns?: number): Promise<void> {
    const { outbox, opener } = this.#parts;
    if (outbox.has(typed.id)) return;
    const prompt = await withFilesRead(typed, (file) => this.#services.readAttachment(opener.folder, file));
    const startsNow = this.#isFree && !outbox.waitsForEditor;
    outbox.accept(prompt, startsNow, seenReturns);
    if (startsNow) this.#start({ ...prompt, author: "user" });
  }

  /** Gives the model a report from the host, in a turn of its own. */
  deliver(report: string): void {
    this.#reports.add(report);
    this.next();
  }

  stop(): void {
    const { outbox, life } = this.#parts;
    if (!("message" in life.state.turn)) outbox.returnToDraft({ includingSent: false });
    life.dispatch({ type: "stopped" });
  }

  next(): void {
    if (!this.#isFree) return;
    const reports = this.#reports.takeAll();
    if (reports) return this.#start(reports);
    const prompt = this.#parts.outbox.takeNext();
    if (prompt) this.#start({ ...prompt, author: "user" });
  }

  begin(): void {
    const { log, life: { state: { turn } } } = this.#parts;
    this.#messageId = undefined;
    this.#wasAnswered = false;
    log.updateInfo({ running: true, problem: undefined, isRateLimited: undefined });
    log.append({ type: "turn_started" });
    if ("message" in turn) this.#show(turn.message);
  }

  async prepare(agent: Agent, message: Message, signal: AbortSignal): Promise<() => void> {
    const { extensions, conversation } = this.#parts;
    await agent.prepare?.();
    for (const each of extensions) await each.beforeTurn?.(message, signal);
    if (conversation.needsRecording) await conversation.keepTranscriptItems();
    return () => this.#send(agent, message);
  }

  /** The model has answered, so any retry is over, and it has had what it missed. */
  answered(): void {
    const { log, memory } = this.#parts;
    this.#wasAnswered = true;
    if (memory.thread.missed) memory.note({ thread: { missed: undefined } });
    log.updateInfo({ problem: undefined, isRateLimited: undefined });
  }

  abandon(message: Message, end: TurnEnd): void {
    const { log, outbox } = this.#parts;
    log.append({ type: "item_removed", itemId: message.id });
    if (end.outcome === "completed") outbox.settle();
    else outbox.returnToDraft({ includingSent: true });
    // A report would only fail again, so it waits for the next turn.
    this.#reports.settle({ arrived: false });
    this.#announce(end);
  }

  end(end: TurnEnd): void {
    const { log, memory, outbox, conversation, life } = this.#parts;
    const isAgentThere = life.state.process.is !== "none";
    const store = this.#services.stored.store(memory.harness);
    const { transcript } = conversation;
    const hadTranscript = !!transcript || !!store && this.#wasAnswered && isAgentThere;
    const isTold = this.#messageId && memory.thread.missed && transcript?.holds(this.#messageId);
    memory.note({
      ...memory.revised,
      thread: { ...hadTranscript && { hadTranscript }, ...isTold && { missed: undefined } },
    });
    // Other harnesses' transcripts say by themselves how a turn ended.
    const ending = isAgentThere && conversation.needsRecording && endNotice(end);
    if (ending) conversation.add({ type: "item", item: ending });
    // What the harness wrote for a turn of its own is no news from elsewhere.
    const settled = Promise.all([conversation.settle(), this.#messageId ?? conversation.acknowledge()]);
    const running = new Set(log.view.delegations.filter(isActive).map(({ id }) => id));
    settled.then(() => conversation.letGoOfOldItems(running)).catch(console.error);

    outbox.settle();
    this.#reports.settle({ arrived: true });
    if (end.outcome === "failed") outbox.returnToDraft({ includingSent: false });
    this.#announce(end);
    if (isAgentThere) this.next();
  }

  /** After a crash or a restart: a prompt that was never stored goes back to the draft with the queue. */
  async recover(): Promise<void> {
    const { log, memory, outbox, conversation } = this.#parts;
    const wasCutOff = outbox.sent !== undefined || log.view.info.running || memory.thread.isRecording;
    this.#wasAnswered = false;
    if (outbox.sent && conversation.reclaim(outbox.sent.id)) outbox.settle();
    outbox.returnToDraft({ includingSent: true });
    const { sentId } = this.#reports;
    this.#reports.settle({ arrived: sentId !== undefined && conversation.reclaim(sentId) });
    if (!wasCutOff) return;
    await conversation.settle();
    await conversation.reloadItems();
  }

  #start(message: Message): void {
    const { life, fanOut } = this.#parts;
    if (message.author === "user") fanOut.newPrompt();
    life.dispatch({ type: "prompted", message });
  }

  #show(message: Message): void {
    const { log } = this.#parts;
    const isShown = log.view.items.some(({ id }) => id === message.id);
    if (message.author === "user" && !isShown) log.append({ type: "item", item: promptItem(message) });
  }

  #send(agent: Agent, message: Message): void {
    const { log, memory, conversation, selection, opener, extensions } = this.#parts;
    const { harness, thread } = memory;
    const { info } = log.view;
    const title = info.title || promptTitle(message);
    const missed = thread.missed && missedItems(conversation.ownItems, thread.missed);
    const history = missed && quoteHistory(missed, log.view.delegations, thread.missed!.tokens).text;
    const notes = extensions.flatMap((each) => each.context?.(message) ?? []);

    memory.save({
      ...memory.revised,
      harness,
      permissionMode: info.permissionMode,
      ...conversation.needsRecording && { title },
      thread: {
        nativeId: agent.nativeId,
        model: thread.model ?? opener.askedFor(agent).model,
        knownPrompts: memory.knowing(message.id),
      },
    });
    this.#services.stored.claim(harness, agent.nativeId, info.id);
    // Catching up with a terminal's turns replaces the items.
    this.#show(message);
    selection.publish({ title });
    this.#messageId = message.id;
    conversation.sending(message.id, message.author === "user" ? promptItem(message) : undefined);
    agent.send({
      ...message,
      context: [history, ...notes.map(({ text }) => text)].filter(Boolean).join("\n\n") || undefined,
      ...missed && { isQuotedIfUnanswered: true },
    });
    for (const note of notes) note.sent();
  }

  #announce({ outcome, problem, refusal }: TurnEnd): void {
    const { log, selection } = this.#parts;
    selection.turnEnded();
    log.updateInfo({ running: false, problem, isRateLimited: refusal === "rateLimit" || undefined });
    log.append({ type: "turn_ended", outcome });
  }
}
