import { html, type TemplateResult } from "lit";
import contentCss from "../../styles/chat/content.css?inline";
import syntax from "../../styles/chat/syntax.css?inline";
import css from "../../styles/editors/source.css?inline";
import { longText, styledLongText } from "../chat/content/long_text.ts";
import { pieces } from "../chat/content/pieces.ts";
import type { OpenFileDetail } from "../embed/types/elements.d.ts";

export const SOURCE_STYLES = [contentCss, syntax, css];

/** A line for each row. A line so long that it goes on in another row has its number once. */
function lineNumbers(text: string): string {
  let number = 0;
  let continues = false;
  return pieces(text).map((piece) => {
    const rows = piece.replace(/\n$/, "").split("\n").map((_, row) => continues && row === 0 ? "\n" : `${++number}\n`);
    continues = !piece.endsWith("\n");
    return rows.join("");
  }).join("");
}

/** A file's text with line numbers, and the line asked for marked. */
export function sourceView({ path, line = 0 }: OpenFileDetail, text: string, code: unknown): TemplateResult {
  const numbers = `\n${lineNumbers(text)}`;
  const at = numbers.indexOf(`\n${line}\n`);
  const parts = at < 0
    ? [numbers.slice(1)]
    : [numbers.slice(1, at + 1), `${line}`, numbers.slice(at + 1 + `${line}`.length)];
  const gutter = styledLongText(
    parts.map((text, index) => ({ text, isMarked: index === 1 })),
    ({ text, isMarked }) => isMarked ? html`<mark>${text}</mark>` : text,
  );
  return html`
    <div class="source" role="region" tabindex="0" aria-label=${path} data-scrolls-sideways>
      <div class="lines unwrapped">
        <pre class="gutter" aria-hidden="true">${gutter}</pre>
        <pre><code>${code ?? longText(text)}</code></pre>
      </div>
    </div>
  `;
}

export function showMarkedLine(root: ParentNode): void {
  const source = root.querySelector(".source");
  const mark = root.querySelector("mark");
  if (!source) return;
  const top = mark && mark.getBoundingClientRect().top - source.getBoundingClientRect().top + source.scrollTop;
  source.scrollTo(0, top ? top - source.clientHeight / 2 : 0);
}
