import { setTimeout as delay } from "node:timers/promises";
import { DockError } from "../../host/protocol/problem.ts";
import type { Prompt } from "../../host/protocol/prompt.ts";
import type { SpentBudget } from "./fault_budget.ts";
import type { Round } from "./fault_plan.ts";
import type { Revert } from "./fault_revert.ts";
import { afterEarlierCommands, type FaultWorld } from "./fault_world.ts";

/**
 * Works in one session, and keeps a ledger of all that the host has accepted. Each piece of text holds a mark of its
 * own, such as `[first 12]`, by which it is found again.
 */
export class FaultUser {
  readonly marks = new Set<string>();
  /** The last accepted value of the setting that this user keeps changing. */
  idleSeconds?: number;
  /** The results of the delegations that a page has shown as completed, by id. */
  readonly finished = new Map<string, string | undefined>();
  /** The model that the header or a card named on each harness, and those that the session has been on in turn. */
  readonly models: Record<string, string>;
  readonly route: string[];
  /** Where this round's hand-over leads, once its card has been accepted. */
  movingTo?: string;
  /** The marks of failed prompts that their harness is known to forget. */
  readonly forgotten = new Set<string>();
  revert?: Revert;
  budget?: SpentBudget;
  #acting: Promise<unknown> = Promise.resolve();
  #isPaused = false;
  /** A call whose answer was lost with the socket. As in the panel, it goes out again on the next one. */
  #unanswered?: () => Promise<unknown>;

  constructor(private readonly world: FaultWorld, readonly sessionId: string, harness: string, modelId: string) {
    this.models = { [harness]: modelId };
    this.route = [harness];
  }

  /** Sends a prompt, does the round's own deed, queues another prompt, types a draft and changes a setting. */
  async work(round: Round) {
    const { number, work, pausesMs, kind, dice } = round;
    this.#isPaused = false;
    const started = work === "hand-over" ? ["reply", "child"][dice % 2] : this.revert || this.budget ? "reply" : work;
    const actions = [
      () => this.send(`do ${started} ${number}`, `[first ${number}]`),
      // There it is done once the disk is full.
      () => kind === "disk full" ? Promise.resolve() : this.deed(round),
      () => this.send("and then", `[second ${number}]`),
      () => this.type(`[draft ${number}]`),
      () => this.changeSetting(1000 + number),
    ];
    for (const [index, action] of actions.entries()) {
      if (this.#isPaused) return;
      await (this.#acting = action());
      await delay(pausesMs[index % pausesMs.length]);
    }
  }

  /** Hands the session over, reverts a turn or stops at the budget's card, where the round has that. */
  async deed({ work, movesTo }: Round) {
    const { revert, budget, world } = this;
    if (work === "hand-over") await this.#handOver(movesTo);
    if (budget) await this.#answerCard("budget", "deny");
    if (!revert) return;
    await this.#attempt(async () => {
      await world.page.call("changes.revert", revert.request);
      revert.isDone = true;
    });
  }

  /** Starts no further action, and resolves once the current one is over. */
  async pause() {
    this.#isPaused = true;
    await this.#acting;
    if (this.world.page.client.socket.readyState === WebSocket.OPEN) await afterEarlierCommands(this.world.page);
  }

  send(words: string, mark: string) {
    const text = `${words} ${mark} ${this.world.page.view.draft.text}`.trim();
    const prompt: Prompt = { id: crypto.randomUUID(), text, attachments: [] };
    return this.#write("session.send", { prompt }, mark);
  }

  type(mark: string) {
    const draft = { text: `${this.world.page.view.draft.text} ${mark}`, attachments: [] };
    return this.#write("session.saveDraft", { draft }, mark);
  }

  changeSetting(idleSeconds: number) {
    return this.#attempt(async () => {
      await this.world.page.client.call("settings.update", { idleSeconds });
      this.idleSeconds = idleSeconds;
    });
  }

  async repeatUnanswered() {
    await this.#unanswered?.();
    this.#unanswered = undefined;
  }

  noteFinished() {
    for (const { id, status, result } of this.world.page.view.delegations) {
      if (status === "completed" && !this.finished.has(id)) this.finished.set(id, result);
    }
  }

  async #handOver(wanted: string) {
    const harness = wanted !== this.route.at(-1) ? wanted : wanted === "claude" ? "codex" : "claude";
    // While its very first prompt is on the way, a session has nothing to hand over and says so.
    const isEarly = (error: DockError) => error.problem?.code === "sessionBusy" && this.world.page.view.info.isNew;
    await this.#attempt(() =>
      this.world.page.call("session.setHarness", { harness }).catch((error) => isEarly(error) || Promise.reject(error))
    );
    if (this.#unanswered) return;
    const card = await this.#answerCard("handOver", "allow");
    if (card?.kind !== "handOver") return;
    this.movingTo = harness;
    // Going back to a harness resumes the model that it had.
    this.models[harness] = this.route.includes(harness) ? this.models[harness]! : card.to.modelId!;
  }

  async #answerCard(kind: string, decision: string) {
    const { id: approvalId, request } = this.world.page.view.approvals.find(({ request }) => request.kind === kind) ??
      {};
    if (approvalId) {
      await this.#attempt(() => this.world.page.call("session.answer", { approvalId, answer: { decision } }));
    }
    return request;
  }

  #write(command: "session.send" | "session.saveDraft", args: object, mark: string) {
    const seenReturns = this.world.page.view.info.draftReturns ?? 0;
    return this.#attempt(async () => {
      await this.world.page.call(command, { ...args, seenReturns });
      this.marks.add(mark);
    });
  }

  async #attempt(call: () => Promise<unknown>) {
    try {
      await call();
    } catch (error) {
      if (!(error instanceof DockError)) this.#unanswered = call;
      // A clear refusal loses nothing: the text is still in the page.
      else if (error.problem.code !== "cannotSave") throw error;
    }
  }
}
