import { html, type TemplateResult } from "lit";
import { totalTokens } from "../../host/protocol/delegation.ts";
import type { Figures } from "../../host/protocol/usage.ts";
import { describeCost } from "../../host/rules/figures.ts";
import type { Messages } from "../../l10n/en.ts";
import type { DockStore } from "../state/dock_store.ts";
import { formatTokens } from "../state/format.ts";

export function figureHeads({ usage }: Messages, first: string): TemplateResult {
  return html`
    <thead>
      <tr>${[first, usage.tokens, usage.cost].map((head) => html`<th scope="col">${head}</th>`)}</tr>
    </thead>
  `;
}

/** Tokens, with their kinds on hover, and cost. */
export function figureCells(store: DockStore, figures: Figures): TemplateResult {
  const [words, language] = [store.messages.get()!.usage, store.language.get()];
  const kinds = Object.entries(words.kinds)
    .map(([kind, name]) => `${name}: ${figures[kind as keyof Figures].toLocaleString(language)}`);
  return html`
    <td class="dim" title=${kinds.join("\n")}>${formatTokens(totalTokens(figures), language)}</td>
    <td>${describeCost(figures, words)}</td>
  `;
}
