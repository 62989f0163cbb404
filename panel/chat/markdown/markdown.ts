import { render } from "lit";
import contentCss from "../../../styles/chat/content.css?inline";
import css from "../../../styles/chat/markdown.css?inline";
import { define, styles } from "../../kit/element.ts";
import { PacedElement } from "../content/pace.ts";
import { BlockStream } from "./block_stream.ts";
import { type Block, lexBlocks } from "./lex.ts";
import { type RenderContext, renderToken } from "./render_tokens.ts";

/** Inert Markdown. While `streaming`, `text` may only grow, and finished blocks are left alone. */
export class DockMarkdown extends PacedElement {
  static override properties = { text: { attribute: false }, streaming: { type: Boolean } };
  static override styles = styles(contentCss, css);
  declare text: string;
  declare streaming: boolean;
  readonly #body = document.createElement("div");
  #stream?: BlockStream;
  #drawnText = "";
  #drawnWording?: RenderContext["t"];

  protected override get characters(): number {
    return this.text?.length ?? 0;
  }

  override render(): HTMLElement {
    const t = this.t.chat.content;
    const text = this.text ?? "";
    const continues = this.#stream && t === this.#drawnWording && text.length >= this.#drawnText.length;
    if (this.streaming) this.#grow(text, continues ? this.#stream : undefined);
    else if (continues && this.#canFinish(text)) this.#grow(text, this.#stream);
    else if (this.#stream || text !== this.#drawnText || t !== this.#drawnWording) this.#draw(lexBlocks(text), 0);
    if (!this.streaming) this.#stream = undefined;
    this.#drawnText = text;
    this.#drawnWording = t;
    return this.#body;
  }

  /** A link definition changes blocks before it, and where a text turns plain must not depend on how it came. */
  #canFinish(text: string): boolean {
    return text.startsWith(this.#drawnText) && !this.#stream?.blocks.some(({ type }) => /^(def|plain)$/.test(type));
  }

  #grow(text: string, running?: BlockStream): void {
    const stream = this.#stream = running ?? new BlockStream();
    const from = stream.finished;
    stream.append(running ? text.slice(this.#drawnText.length) : text);
    this.#draw(stream.blocks, from);
  }

  #draw(blocks: Block[], from: number): void {
    const { children } = this.#body;
    const context = { store: this.store, t: this.t.chat.content };
    while (children.length > blocks.length) this.#body.lastElementChild?.remove();
    for (let index = from; index < blocks.length; index++) {
      const holder = children[index] as HTMLElement ?? this.#body.appendChild(document.createElement("div"));
      render(renderToken(blocks[index]!, { ...context, open: this.streaming && index === blocks.length - 1 }), holder);
    }
  }
}
define("dock-markdown", DockMarkdown);
