import { Directive, directive } from "lit/directive.js";

class GrowingText extends Directive {
  readonly #node = new Text();

  render(text: string): Text {
    const { data } = this.#node;
    if (text === data) return this.#node;
    let same = 0;
    while (same < data.length && data[same] === text[same]) same++;
    this.#node.replaceData(same, data.length - same, text.slice(same));
    return this.#node;
  }
}

/** Text that changes only from where it differs, which keeps a selection in it. A plain binding would drop that. */
export const growingText = directive(GrowingText);
