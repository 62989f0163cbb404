import { setTimeout as delay } from "node:timers/promises";
import { DockError } from "../../host/protocol/problem.ts";
import type { Prompt } from "../../host/protocol/prompt.ts";
import type { Round } from "./fault_plan.ts";
import type { FaultWorld } from "./fault_world.ts";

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
  #acting: Promise<unknown> = Promise.resolve();
  #isPaused = false;
  /** A call whose answer was lost with the socket. As in the panel, it goes out again on the next one. */
  #unanswered?: () => Promise<unknown>;

  constructor(private readonly world: FaultWorld, readonly sessionId: string, readonly modelId: string) {}

  /** Sends a prompt, queues another, types a draft and changes a setting. */
  async work({ number, work, pausesMs }: Round) {
    this.#isPaused = false;
    const actions = [
      () => this.send(`do ${work} ${number}`, `[first ${number}]`),
      () => this.send("and then", `[second ${number}]`),
      () => this.type(`[draft ${number}]`),
      () => this.changeSetting(1000 + number),
    ];
    for (const [index, action] of actions.entries()) {
      if (this.#isPaused) return;
      await (this.#acting = action());
      await delay(pausesMs[index]);
    }
  }

  /** Starts no further action, and resolves once the current one is over. */
  pause() {
    this.#isPaused = true;
    return this.#acting;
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
