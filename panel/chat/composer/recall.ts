import type { Item } from "../../../host/protocol/items.ts";
import type { Job } from "../../../host/protocol/jobs.ts";

/** A session's prompts and `!command`s, oldest first. A command comes before the prompt that it went with. */
export function typedLines(items: Item[], jobs: Job[] = []): string[] {
  const commands = (id?: string): string[] =>
    jobs.filter(({ kind, promptId }) => kind === "shell" && promptId === id)
      .map(({ command, label }) => `!${command ?? label}`);
  return [...items.flatMap((item) => item.kind === "prompt" ? [...commands(item.id), item.text] : []), ...commands()];
}

/** Steps through earlier prompts from an empty box, and back to it. Editing a recalled prompt ends the recall. */
export class Recall {
  #recalled = "";

  /** Whether the box is empty, or holds the recalled prompt as it was. */
  appliesTo(shown: string): boolean {
    return shown === "" || shown === this.#recalled;
  }

  /** The text to show, or nothing where the key should move the caret as usual. */
  step(direction: "older" | "newer", shown: string, prompts: () => string[]): string | undefined {
    if (!this.appliesTo(shown)) return undefined;
    const texts = [...new Set(["", ...prompts().reverse()])];
    const text = texts[texts.indexOf(shown) + (direction === "older" ? 1 : -1)];
    this.#recalled = text ?? shown;
    return text;
  }
}
