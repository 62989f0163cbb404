import { readAttachment } from "../editor/read_attachment.ts";
import type { TurnEnd } from "../harnesses/claude/status_messages.ts";
import { oneLine, promptTitle, writeTitle } from "../harnesses/claude/transcript/session_label.ts";
import type { Host } from "../host.ts";
import { DockError, type Problem, toProblem } from "../protocol/problem.ts";
import type { Prompt } from "../protocol/prompt.ts";
import { TrustDeclined } from "./cli_link.ts";
import { ReportQueue } from "./report_queue.ts";
import type { Session } from "./session.ts";

const CLEAR_COMMAND = /^\s*\/(?:clear|reset|new)(?:\s+(?<name>.*\S))?\s*$/;

/** Runs a session's turns one at a time: prompts in the order accepted, and children's reports between them. */
export class TurnRunner {
  readonly #host: Host;
  readonly #session: Session;
  readonly #reports: ReportQueue;
  /** Set from a turn's start until its prompt is with the CLI. */
  #starting?: AbortController;

  constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
    this.#reports = new ReportQueue(host, session.id);
  }

  get #running(): boolean {
    return this.#session.view.info.running;
  }

  /** Returns once the prompt is stored. One that was accepted before is ignored. */
  async accept(typed: Prompt, seenReturns?: number): Promise<void> {
    const { outbox } = this.#session;
    if (outbox.has(typed.id)) return;
    const attachments = await Promise.all(
      typed.attachments.map((each) => each.kind === "path" ? readAttachment(this.#host.project, each) : each),
    );
    const prompt = { ...typed, attachments };
    const startsNow = !this.#running;
    outbox.accept(prompt, startsNow, seenReturns);
    if (startsNow) void this.#run(prompt);
  }

  /** Gives the model a report from the host, in a turn of its own. */
  deliver(report: string): void {
    this.#reports.add(report);
    this.#next();
  }

  async stop(): Promise<void> {
    const { outbox, link } = this.#session;
    if (this.#starting) return this.#starting.abort();
    outbox.returnToDraft({ includingSent: false });
    if (this.#running) await link.connection?.interrupt();
  }

  /** A turn has begun, prompted or not. */
  started(): void {
    if (this.#running) return;
    this.#session.fanOut.newTurn();
    this.#session.updateInfo({ running: true, problem: undefined });
    this.#session.emit({ type: "turn_started" });
  }

  /** The model has answered, so any retry is over. */
  replied(contextTokens: number): void {
    this.#session.memory.note({ currentAt: Date.now(), leaf: undefined });
    this.#session.updateInfo({ problem: undefined });
    if (contextTokens > 0) this.#session.spend.contextChanged({ tokens: contextTokens });
  }

  ended({ outcome, problem, totals, usage }: TurnEnd): void {
    const session = this.#session;
    if (totals && usage) session.spend.turnEnded(totals, usage);
    // The end of a turn that began by itself, while a prompt is still on its way to the CLI.
    if (this.#starting) return;
    const noRoom = totals && session.conversation.lackOfRoom();
    if (noRoom) {
      // Only what reached the transcript counts, and the next CLI goes on from there.
      session.memory.note({ currentAt: Date.now() });
      session.link.requestReconnect();
      return void this.crashed(noRoom);
    }
    session.outbox.settle();
    this.#reports.settle({ arrived: totals !== undefined });
    if (totals) {
      session.memory.note({
        currentAt: Date.now(),
        leaf: undefined,
        hadTranscript: session.conversation.path !== undefined,
      });
      session.selection.refresh();
      session.conversation.letGoOfOldItems().catch(console.error);
    }
    if (outcome === "failed") session.outbox.returnToDraft({ includingSent: false });
    // Only a new process sees a sign-in that is made in a terminal meanwhile.
    if (problem?.code === "signedOut" || problem?.code === "unauthorized") void session.link.release();
    session.updateInfo({ running: false, problem });
    session.emit({ type: "turn_ended", outcome });
    // Without totals the CLI was never reached, and a report would only fail again. It waits for the next turn.
    if (totals) this.#next();
  }

  /** After a crash or a restart: a prompt that never reached the transcript goes back to the draft with the queue. */
  async recover(): Promise<void> {
    const { outbox, conversation } = this.#session;
    const wasCutOff = outbox.sent !== undefined || this.#running;
    if (outbox.sent && await conversation.holds(outbox.sent.id)) {
      outbox.settle();
      // It went on from where any rewind had ended.
      this.#session.memory.note({ leaf: undefined });
    }
    outbox.returnToDraft({ includingSent: true });
    const { sentId } = this.#reports;
    this.#reports.settle({ arrived: sentId !== undefined && conversation.holdsReport(sentId) });
    if (wasCutOff) await conversation.reloadItems();
  }

  async crashed(problem: Problem): Promise<void> {
    if (this.#starting) return;
    if (!this.#running) return this.#session.updateInfo({ problem });
    try {
      await this.recover();
    } finally {
      this.ended({ outcome: "failed", problem });
    }
  }

  #next(): void {
    if (this.#running || this.#session.isClosed) return;
    const reports = this.#reports.takeAll();
    if (reports) return void this.#run(reports);
    const prompt = this.#session.outbox.takeNext();
    if (prompt) void this.#run(prompt);
  }

  /** Runs a typed prompt, or one that holds reports. */
  async #run(prompt: Prompt): Promise<void> {
    const isTyped = prompt.id !== this.#reports.sentId;
    const session = this.#session;
    const show = (): void => void (isTyped && session.emit({ type: "item", item: { kind: "prompt", ...prompt } }));
    const { signal } = this.#starting = new AbortController();
    this.started();
    show();
    try {
      if (isTyped && CLEAR_COMMAND.test(prompt.text)) return await this.#clear(prompt);
      const stopped = new Promise<never>((_resolve, reject) => signal.onabort = reject);
      const connection = await Promise.race([session.link.ready(signal), stopped]);
      const noRoom = session.conversation.lackOfRoom();
      if (noRoom) throw new DockError(noRoom);
      // Catching up with a terminal's turns replaces the items.
      if (!session.view.items.some(({ id }) => id === prompt.id)) show();
      session.memory.save({
        started: true,
        model: session.memory.values.model ?? session.selection.model,
        currentAt: Date.now(),
      });
      session.selection.publish({ title: session.view.info.title || promptTitle(prompt) });
      this.#starting = undefined;
      connection.send(prompt);
    } catch (error) {
      this.#starting = undefined;
      session.emit({ type: "item_removed", itemId: prompt.id });
      session.outbox.returnToDraft({ includingSent: true });
      const isChosen = signal.aborted || error instanceof TrustDeclined;
      this.ended(isChosen ? { outcome: "stopped" } : { outcome: "failed", problem: toProblem(error) });
    }
  }

  /** Done here rather than by the CLI, which would go on under another id in the middle of a connection. */
  async #clear(prompt: Prompt): Promise<void> {
    const session = this.#session;
    const { path } = session.conversation;
    const name = CLEAR_COMMAND.exec(prompt.text)?.groups?.name;
    // As in the terminal, a name is for the conversation that is left.
    if (path && name) writeTitle(path, session.id, oneLine(name));
    const successor = await this.#host.sessions.create(session.choices);
    this.#starting = undefined;
    for (const queued of session.outbox.queue) {
      await successor.turns.accept(queued);
      session.outbox.changeQueued(queued.id);
    }
    session.emit({ type: "item_removed", itemId: prompt.id });
    this.ended({ outcome: "completed" });
    await this.#host.sessions.replace(session, successor);
  }
}
