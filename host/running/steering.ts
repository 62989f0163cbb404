import { canSteerWith } from "../protocol/jobs.ts";
import { dockError } from "../protocol/problem.ts";
import type { Prompt } from "../protocol/prompt.ts";
import type { ContextNote } from "../sessions/extension.ts";
import type { Session } from "../sessions/session.ts";

interface Offer {
  prompt: Prompt;
  notes: ContextNote[];
}

/** Queued prompts on their way into the running turn. Each stays in the queue until the model has it, so none is lost. */
export class Steering {
  readonly #session: Session;
  /** By the id of the message, which is not the prompt's: a harness would know that again if it went a second time. */
  readonly #offers = new Map<string, Offer>();

  constructor(session: Session) {
    this.#session = session;
  }

  /** @throws {DockError} If the prompt has gone, or cannot join a turn. */
  offer(promptId: string): Promise<void> {
    const { life, outbox, extensions, inOrder } = this.#session;
    return inOrder(async () => {
      const prompt = outbox.queue.find(({ id }) => id === promptId);
      if (!prompt || this.#offeredIds.includes(promptId)) return;
      const { agent, state } = life;
      if (!canSteerWith(prompt) || (agent && !agent.steer)) throw dockError("cannotSendNow");
      if (!agent || state.turn.is !== "running") throw dockError("turnNotBegun");

      const message = { ...prompt, id: crypto.randomUUID(), author: "user" as const };
      // An earlier offer carries them already.
      const notes = this.#offers.size > 0 ? [] : extensions.flatMap((each) => each.context?.(message) ?? []);
      this.#offers.set(message.id, { prompt, notes });
      this.#publish();
      const context = notes.map(({ text }) => text).join("\n\n") || undefined;
      await agent.steer!({ ...message, context }).catch((error) => {
        this.#offers.delete(message.id);
        this.#publish();
        throw error;
      });
    });
  }

  taken(messageId: string): void {
    const offer = this.#offers.get(messageId);
    if (!offer) return;
    const { outbox, conversation, fanOut } = this.#session;
    this.#offers.delete(messageId);
    outbox.dropQueued(offer.prompt.id);
    this.#publish();
    conversation.joined({ ...offer.prompt, kind: "prompt", id: messageId });
    fanOut.newPrompt();
    for (const note of offer.notes) note.sent();
  }

  /** What the turn did not take waits as before. */
  turnEnded(): void {
    this.#offers.clear();
    this.#publish();
  }

  get #offeredIds(): string[] {
    return [...this.#offers.values()].map(({ prompt }) => prompt.id);
  }

  #publish(): void {
    this.#session.log.updateInfo({ steering: this.#offers.size > 0 ? this.#offeredIds : undefined });
  }
}
