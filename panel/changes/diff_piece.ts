import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import removeIcon from "lucide-static/icons/x.svg?raw";
import { type DiffLine, renderLine } from "../chat/content/diff_lines.ts";
import { button, iconButton } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import { isKey } from "../kit/keys.ts";
import type { LineComment } from "./comments.ts";
import { NearElement } from "./near_element.ts";
import type { HunkHead, Piece } from "./pieces.ts";

const painted = new WeakMap<Piece, Map<DiffLine, unknown>>();

/** Some rows of a diff, with each hunk's Revert and each line's comment. */
export class DockDiffPiece extends NearElement {
  static override properties = { piece: { attribute: false } };
  declare piece: Piece;

  override willUpdate(): void {
    // Its height until it is drawn.
    this.style.setProperty("--rows", String(this.piece.rows.length));
  }

  override updated(): void {
    if (this.isNear && !painted.has(this.piece)) this.#paint(this.piece);
  }

  async #paint(piece: Piece): Promise<void> {
    painted.set(piece, new Map());
    const lines = new Set(piece.rows.flatMap((row) => "hunk" in row ? [] : row.flatMap((line) => line ?? [])));
    const { paint } = await import("../chat/content/diff_paint.ts");
    painted.set(piece, await paint([...lines], piece.pairs, this.file.path));
    this.requestUpdate();
  }

  async #comment(line: DiffLine, row: Element): Promise<void> {
    this.review.comments.add(this.file.path, line);
    this.requestUpdate();
    await this.updateComplete;
    row.querySelector<HTMLElement>(`.comment.${line.kind}-line textarea`)?.focus();
  }

  #renderHead({ hunk, line }: HunkHead): TemplateResult {
    const t = this.t.changes;
    const { review, file } = this;
    const revert = (): unknown => review.revert([file], { hunk });
    const isWholeFile = file.status === "added" || file.status === "deleted";
    return isWholeFile ? html`<div class="hunk" tabindex="-1" role="group" aria-label=${t.hunk(line)}></div>` : html`
      <div class="hunk row" tabindex="-1" role="group" aria-label=${t.hunk(line)}>
        <span class="grow dim" aria-hidden="true">${t.hunk(line)}</span>
        ${button({ label: t.revertHunk, look: "flat", onClick: revert })}
      </div>
    `;
  }

  #renderSide(line: DiffLine | undefined, isOld: boolean): TemplateResult {
    if (!line) return html`<div class="side absent"></div>`;
    const t = this.t.changes;
    const number = isOld ? line.oldNumber ?? line.number : line.number;
    const label = t.commentOn(line.number!);
    const comment = ({ target }: { target: Element }): unknown => this.#comment(line, target.closest(".lines")!);
    // deno-fmt-ignore
    return html`<div class="side">${renderLine(line, painted.get(this.piece)?.get(line) ?? line.text, number)}<button
      type="button" class="gutter" tabindex="-1" aria-label=${label} title=${label} @click=${comment}></button>${
      line.ending === "none" && line.kind !== "same" ? html`<span class="ending dim">${t.noLastNewline}</span>` : nothing
    }</div>`;
  }

  #renderComment(comment: LineComment, line: DiffLine): TemplateResult {
    const t = this.t.changes;
    const { comments } = this.review;
    function leave({ target }: Event, removes: boolean): void {
      [...(target as Element).closest(".lines")!.querySelectorAll<HTMLElement>(".gutter")].at(-1)!.focus();
      if (removes) comments.remove(comment);
    }
    function handleKey(event: KeyboardEvent): void {
      if (!isKey(event, "Escape")) return;
      event.preventDefault();
      leave(event, !comment.text.trim());
    }
    return html`
      <div class="comment row ${line.kind}-line">
        <textarea class="text-field grow" aria-label=${t.comment} placeholder=${t.comment} .value=${live(comment.text)}
          @input=${({ target }: { target: HTMLTextAreaElement }) => comments.edit(comment, target.value)}
          @keydown=${handleKey}></textarea>
        ${iconButton({ label: t.removeComment, icon: removeIcon, onClick: (event) => leave(event, true) })}
      </div>
    `;
  }

  protected renderNear(): unknown {
    return this.piece.rows.map((row) => {
      if ("hunk" in row) return this.#renderHead(row);
      const sides = row.map((line, index) => this.#renderSide(line, row.length > 1 && index === 0));
      const comments = [...new Set(row)].map((line) => {
        const comment = line && this.review.comments.on(this.file.path, line);
        return comment ? this.#renderComment(comment, line) : nothing;
      });
      return html`<div class="lines">${sides}${comments}</div>`;
    });
  }
}
define("dock-diff-piece", DockDiffPiece);
