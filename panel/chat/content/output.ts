import { html, nothing, type TemplateResult } from "lit";
import contentCss from "../../../styles/chat/content.css?inline";
import css from "../../../styles/chat/output.css?inline";
import { define, styles } from "../../kit/element.ts";
import { splitAtFiles } from "../markdown/links.ts";
import { styleOutput, terminalLines } from "./ansi.ts";
import { fileLink } from "./file_link.ts";
import { FoldableElement } from "./foldable.ts";
import { styledLongText } from "./long_text.ts";

const FOLDED_LINES = 8;
const FOLDED_CHARACTERS = 800;
/** Longer output gets no links, which would be too many to draw quickly. */
const LONGEST_LINKED = 40_000;
const MOST_LINKS = 1000;

/** What a command or tool printed, in its colours. */
export class DockOutput extends FoldableElement {
  static override properties = { text: { attribute: false }, whole: { type: Boolean } };
  static override styles = styles(contentCss, css);
  declare text: string;
  /** For a place that scrolls it, where it never folds. */
  declare whole: boolean;

  protected override get characters(): number {
    return this.unfolded || this.whole ? this.text.length : 0;
  }

  override render(): TemplateResult {
    const lines = terminalLines(this.text);
    const whole = lines.join("\n");
    const long = !this.whole && (lines.length > FOLDED_LINES * 1.5 || whole.length > FOLDED_CHARACTERS * 1.5);
    const shown = long && !this.unfolded ? lines.slice(0, FOLDED_LINES).join("\n").slice(0, FOLDED_CHARACTERS) : whole;
    let linksLeft = shown.length > LONGEST_LINKED ? 0 : MOST_LINKS;
    const linked = (text: string): unknown =>
      linksLeft <= 0
        ? text
        : splitAtFiles(text).map((part) =>
          typeof part === "string" ? part : linksLeft-- > 0 ? fileLink(this.store, part.file, part.text) : part.text
        );
    // deno-fmt-ignore
    const styled = styledLongText(styleOutput(shown), ({ text, classes }) =>
      classes ? html`<span class=${classes}>${linked(text)}</span>` : linked(text));
    // deno-fmt-ignore
    return html`<pre>${styled}</pre>${long ? this.foldButton(lines.length) : nothing}`;
  }
}
define("dock-output", DockOutput);
