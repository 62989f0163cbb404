import { html, nothing, type PropertyValues } from "lit";
import type { DiffHunk } from "../../../host/protocol/items.ts";
import contentCss from "../../../styles/chat/content.css?inline";
import css from "../../../styles/chat/diff.css?inline";
import countsCss from "../../../styles/chat/diff_counts.css?inline";
import syntaxCss from "../../../styles/chat/syntax.css?inline";
import { define, styles } from "../../kit/element.ts";
import { lineCounts } from "./diff_counts.ts";
import { asPatchText, type DiffLine, diffLines, firstLines, renderLine, sideBySide } from "./diff_lines.ts";
import { FoldableElement } from "./foldable.ts";
import { longText } from "./long_text.ts";
import { pace } from "./pace.ts";

const FOLDED_LINES = 14;
const FOLDED_CHARACTERS = 3000;
/** Lines past either of these show as a patch's plain text, since drawing each would stall the page. */
const MOST_ROWS = 1000;
const MOST_ROW_CHARACTERS = 50_000;

/** A change to a file: `hunks` where they are known, else what lies between `oldText` and `newText`. */
export class DockDiff extends FoldableElement {
  static override properties = {
    path: { attribute: false },
    hunks: { attribute: false },
    oldText: { attribute: false },
    newText: { attribute: false },
    wholeFile: { type: Boolean },
    full: { type: Boolean },
    lines: { state: true },
    painted: { state: true },
  };
  static override styles = styles(contentCss, syntaxCss, countsCss, css);
  /** Its ending picks the colours. */
  declare path?: unknown;
  declare hunks?: DiffHunk[];
  declare oldText?: string;
  declare newText?: string;
  /** Unset where the texts are excerpts, whose line numbers are not the file's. */
  declare wholeFile: boolean;
  /** Shows all lines, with no fold. */
  declare full: boolean;
  declare private lines?: DiffLine[];
  declare private painted?: Map<DiffLine, unknown>;

  override willUpdate(changed: PropertyValues): void {
    if (!["hunks", "oldText", "newText"].some((name) => changed.has(name))) return;
    if (this.hunks) this.lines = diffLines(this.hunks);
    else this.#compare();
  }

  async #compare(): Promise<void> {
    const { hunksBetween } = await import("./hunks.ts");
    await pace((this.oldText?.length ?? 0) + (this.newText?.length ?? 0));
    if (this.hunks) return;
    const lines = diffLines(hunksBetween(this.oldText ?? "", this.newText ?? ""));
    this.lines = this.wholeFile ? lines : lines.map(({ kind, text }) => ({ kind, text }));
  }

  override updated(changed: PropertyValues): void {
    if (["lines", "unfolded"].some((name) => changed.has(name))) this.#paint();
    if (changed.has("painted")) this.dispatchEvent(new Event("recolored", { bubbles: true, composed: true }));
  }

  get #isLong(): boolean {
    const { lines = [] } = this;
    return !this.full && firstLines(lines, FOLDED_LINES * 1.5, FOLDED_CHARACTERS * 1.5).length < lines.length;
  }

  get #isFolded(): boolean {
    return this.#isLong && !this.unfolded;
  }

  get #rows(): DiffLine[] {
    const { lines = [] } = this;
    if (!this.#isFolded) return firstLines(lines, MOST_ROWS, MOST_ROW_CHARACTERS);
    return firstLines(lines, FOLDED_LINES, FOLDED_CHARACTERS);
  }

  async #paint(): Promise<void> {
    const { lines, unfolded } = this;
    if (!lines) return;
    const { paint } = await import("./diff_paint.ts");
    const painted = await paint(this.#rows, sideBySide(lines), String(this.path ?? ""));
    await pace(asPatchText(this.#rows).length);
    if (lines === this.lines && unfolded === this.unfolded) this.painted = painted;
  }

  override render(): unknown {
    const { lines, painted } = this;
    if (!lines) return nothing;
    const count = (wanted: DiffLine["kind"]): number => lines.filter(({ kind }) => kind === wanted).length;
    const rows = this.#rows;
    const rest = this.#isFolded ? "" : asPatchText(lines.slice(rows.length));
    // deno-fmt-ignore
    return html`
      <div class="tally">${lineCounts({ added: count("added"), removed: count("removed") })}</div>
      <pre class="diff">${rows.map((line) => renderLine(line, painted?.get(line) ?? line.text, line.number))}</pre>
      ${rest ? html`<pre class="rest">${longText(rest)}</pre>` : nothing}
      ${this.#isLong ? this.foldButton(lines.length) : nothing}
    `;
  }
}
define("dock-diff", DockDiff);
