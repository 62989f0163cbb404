import { html, type TemplateResult } from "lit";

/** As in "+32 −1". Styled by `diff_counts.css`. */
export function lineCounts({ added, removed }: { added: number; removed: number }): TemplateResult {
  // deno-fmt-ignore
  return html`<span class="counts"><span class="plus">+${added}</span> <span class="minus">−${removed}</span></span>`;
}
