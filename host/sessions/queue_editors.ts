import type { Prompt } from "../protocol/prompt.ts";
import type { Client } from "./client.ts";

/** Who has which queued prompt open in an editor, and what they have made of it so far. */
export class QueueEditors {
  #edits: { client: Client; promptId: string; text: string }[] = [];
  readonly #watched = new WeakSet<Client>();
  readonly #onGone: (client: Client) => void;

  /** @param onGone Told of a client that has gone with an editor open. */
  constructor(onGone: (client: Client) => void) {
    this.#onGone = onGone;
  }

  get promptIds(): string[] {
    return [...new Set(this.#edits.map(({ promptId }) => promptId))];
  }

  set(client: Client, promptId: string, text: string): void {
    if (client.closed.aborted) return;
    this.end({ client, promptId });
    this.#edits.push({ client, promptId, text });
    if (this.#watched.has(client)) return;
    this.#watched.add(client);
    client.closed.addEventListener("abort", () => {
      if (this.#edits.some((edit) => edit.client === client)) this.#onGone(client);
    });
  }

  /** Ends the edits that match all that is given. */
  end({ client, promptId }: { client?: Client; promptId?: string }): void {
    this.#edits = this.#edits.filter((edit) =>
      (client && edit.client !== client) || (promptId && edit.promptId !== promptId)
    );
  }

  /** The prompt as it was last typed, by anyone or by that client; the same object where nothing was changed. */
  asTyped(prompt: Prompt, by?: Client): Prompt {
    const edit = this.#edits.findLast(({ client, promptId, text }) =>
      promptId === prompt.id && (by ?? client) === client && text !== prompt.text
    );
    return edit ? { ...prompt, text: edit.text } : prompt;
  }
}
