// deno-fmt-ignore-file: white space inside these templates would show.
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { growingText } from "./growing_text.ts";
import { LAID_OUT_AT_ONCE, pieces } from "./pieces.ts";

/** Past a text's start, a piece is laid out only near the view. Styled by `content.css`. */
function renderPiece(text: string, start: number, content: unknown): unknown {
  if (start < LAID_OUT_AT_ONCE) return html`<span class="piece">${content}</span>`;
  const lines = text.replace(/\n$/, "").split("\n").length;
  return html`<span class="piece far" .style=${`--lines: ${lines}; --characters: ${text.length}`}>${content}</span>`;
}

/** Plain text of any length, for an element that keeps its white space. It may grow at its end. */
export function longText(text: string): unknown {
  let end = 0;
  return pieces(text).map((piece) => {
    const start = end;
    end += piece.length;
    return guard([piece, start], () => renderPiece(piece, start, growingText(piece)));
  });
}

/** The same for text in stretches, each of which `draw` styles. */
export function styledLongText<Stretch extends { text: string }>(
  stretches: Stretch[],
  draw: (stretch: Stretch) => unknown,
): unknown {
  let [index, offset, end] = [0, 0, 0];
  return pieces(stretches.map(({ text }) => text).join("")).map((piece) => {
    const content: unknown[] = [];
    for (let left = piece.length; left > 0;) {
      const stretch = stretches[index]!;
      const text = stretch.text.slice(offset, offset + left);
      content.push(draw({ ...stretch, text }));
      left -= text.length;
      offset += text.length;
      if (offset === stretch.text.length) [index, offset] = [index + 1, 0];
    }
    end += piece.length;
    return renderPiece(piece, end - piece.length, content);
  });
}
