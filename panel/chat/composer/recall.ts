/** Steps through earlier prompts from an empty box, and back to it. Editing a recalled prompt ends the recall. */
export class Recall {
  /** The empty box, then the prompts, newest first. */
  #texts: string[] = [];
  #index = 0;

  /** The text to show, or nothing where the key should move the caret as usual. */
  step(direction: "older" | "newer", shown: string, prompts: () => string[]): string | undefined {
    if (this.#texts[this.#index] !== shown || this.#index === 0) {
      if (direction === "newer" || shown !== "") return undefined;
      this.#texts = ["", ...new Set(prompts().filter(Boolean).reverse())];
      this.#index = 0;
    }
    const index = this.#index + (direction === "older" ? 1 : -1);
    if (index >= this.#texts.length) return undefined;
    this.#index = index;
    return this.#texts[index];
  }
}
