import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import type { DiffHunk } from "../../../host/protocol/items.ts";
import contentCss from "../../../styles/chat/content.css?inline";
import css from "../../../styles/chat/diff.css?inline";
import { define, styles } from "../../kit/element.ts";
import { type DiffLine, diffLines } from "./diff_lines.ts";
import { FoldableElement } from "./foldable.ts";

const FOLDED_LINES = 14;
/** An approval shows its change in full up to here; past it, drawing every line would stall the page. */
const LONGEST_IN_FULL = 1000;

/** A change to a file: `hunks` where they are known, else what lies between `oldText` and `newText`. */
export class DockDiff extends FoldableElement {
  static override properties = {
    hunks: { attribute: false },
    oldText: { attribute: false },
    newText: { attribute: false },
    wholeFile: { type: Boolean },
    full: { type: Boolean },
    lines: { state: true },
  };
  static override styles = styles(contentCss, css);
  declare hunks?: DiffHunk[];
  declare oldText?: string;
  declare newText?: string;
  /** Unset where the texts are excerpts, whose line numbers are not the file's. */
  declare wholeFile: boolean;
  /** Shows all lines of any ordinary change, with no fold. */
  declare full: boolean;
  declare private lines?: DiffLine[];

  override willUpdate(changed: PropertyValues): void {
    if (!["hunks", "oldText", "newText"].some((name) => changed.has(name))) return;
    if (this.hunks) this.lines = diffLines(this.hunks);
    else this.#compare();
  }

  async #compare(): Promise<void> {
    const { hunksBetween } = await import("./hunks.ts");
    if (this.hunks) return;
    const lines = diffLines(hunksBetween(this.oldText ?? "", this.newText ?? ""));
    this.lines = this.wholeFile ? lines : lines.map(({ kind, text }) => ({ kind, text }));
  }

  override render(): TemplateResult {
    const lines = this.lines ?? [];
    const folded = this.full ? LONGEST_IN_FULL : FOLDED_LINES;
    const long = lines.length > folded * 1.5;
    const shown = long && !this.unfolded ? lines.slice(0, folded) : lines;
    // deno-fmt-ignore
    return html`<pre>${shown.map(renderLine)}</pre>${long ? this.foldButton(lines.length) : nothing}`;
  }
}
define("dock-diff", DockDiff);

// deno-fmt-ignore
function renderLine({ kind, number = nothing, text }: Omit<DiffLine, "number"> & { number?: unknown }): TemplateResult {
  if (kind === "added") return html`<ins data-number=${number}>${text}</ins>`;
  if (kind === "removed") return html`<del data-number=${number}>${text}</del>`;
  return html`<span class=${kind} data-number=${number}>${text}</span>`;
}
