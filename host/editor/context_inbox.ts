import type { Client } from "../host.ts";
import { LIMITS } from "../protocol/limits.ts";
import { dockError } from "../protocol/problem.ts";
import type { Attachment } from "../protocol/prompt.ts";

/** A window that is opening or reloading connects within this time. */
const WAIT_MS = 3000;

/** Hands context from other editors to the panel that was used last or, with none open, to the next that opens. */
export class ContextInbox {
  /** The one used last is at the end. */
  #panels: Client[] = [];
  #waiting: Attachment[] = [];
  #handedOver = Promise.withResolvers<true>();

  attend(client: Client): void {
    this.#panels = [...this.#panels.filter((panel) => panel !== client && !panel.closed.aborted), client];
    this.#handOver();
  }

  /**
   * Says whether a panel got the context within a moment. If not, it is kept.
   * @throws {DockError} If more would be waiting than one message can hold.
   */
  async send(attachments: Attachment[]): Promise<boolean> {
    if (this.#waiting.length + attachments.length > LIMITS.attachments) {
      throw dockError("sendTooMany", LIMITS.attachments);
    }
    this.#waiting.push(...attachments);
    const { promise } = this.#handedOver;
    this.#handOver();
    return await Promise.race([promise, new Promise<false>((resolve) => setTimeout(resolve, WAIT_MS, false))]);
  }

  #handOver(): void {
    const panel = this.#panels.findLast(({ closed }) => !closed.aborted);
    if (!panel) return;
    for (const attachment of this.#waiting.splice(0)) panel.send({ type: "context", attachment });
    this.#handedOver.resolve(true);
    this.#handedOver = Promise.withResolvers();
  }
}
