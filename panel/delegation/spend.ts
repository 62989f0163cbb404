import { html, nothing, type TemplateResult } from "lit";
import { totalTokens } from "../../host/protocol/delegation.ts";
import type { Figures } from "../../host/protocol/usage.ts";
import { describeCost, figuresOf, sumFigures } from "../../host/rules/figures.ts";
import css from "../../styles/delegation/spend.css?inline";
import tableCss from "../../styles/usage/table.css?inline";
import { hint } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { formatTokens } from "../state/format.ts";
import { SessionElement } from "../state/store_element.ts";
import { modelLabel } from "./label.ts";
import { spendByModel } from "./usage.ts";

/** A session's tokens and cost, by model and by delegation. */
export class DockSpend extends SessionElement {
  static override styles = styles(tableCss, css);

  #breakdown({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Figures): string {
    const short = (tokens: number): string => formatTokens(tokens, this.store.language.get());
    return this.t.delegation.spend.breakdown(
      short(inputTokens),
      short(outputTokens),
      short(cacheReadTokens),
      short(cacheWriteTokens),
    );
  }

  #renderRow(name: string, usage: Figures | undefined, detail?: string): TemplateResult {
    const language = this.store.language.get();
    return html`
      <tr>
        <th scope="row">${name}</th>
        <td>${usage ? totalTokens(usage).toLocaleString(language) : "–"}</td>
        <td>${usage ? describeCost(usage, this.t.usage) : "–"}</td>
      </tr>
      <tr class="detail" ?hidden=${!detail}>
        <td colspan="3" class="hint">${detail}</td>
      </tr>
    `;
  }

  #renderTable(caption: string, rows: TemplateResult[]): unknown {
    const { name, tokens, cost } = this.t.delegation.spend;
    return rows.length === 0 ? nothing : html`
      <table>
        <caption>${caption}</caption>
        <thead>
          <tr>${[name, tokens, cost].map((heading) => html`<th scope="col">${heading}</th>`)}</tr>
        </thead>
        <tbody>${rows}</tbody>
      </table>
    `;
  }

  override render(): TemplateResult {
    const { t } = this;
    const words = t.delegation.spend;
    const info = this.session.info.get()!;
    const delegations = this.session.delegations.get().filter(({ isInherited }) => !isInherited);
    const byModel = spendByModel(info);
    const total = sumFigures(byModel.values());
    if (byModel.size + delegations.length === 0) return hint(words.empty);
    return html`
      ${this.#renderTable(words.byModel, [
        ...[...byModel].map(([modelId, usage]) =>
          this.#renderRow(modelLabel({ modelId }, t), usage, this.#breakdown(usage))
        ),
        ...byModel.size > 1 ? [this.#renderRow(words.total, total)] : [],
      ])}
      ${this.#renderTable(
        words.byDelegation,
        delegations.map((each) => this.#renderRow(each.name, each.usage && figuresOf(each.usage), modelLabel(each, t))),
      )}
      ${hint(words.hint)}
      ${this.store.host.get()!.usage?.plans[info.harness] ? hint(t.usage.apiEquivalent) : nothing}
      ${total.unpricedTokens > 0 ? hint(t.usage.setPrices) : nothing}
    `;
  }
}
define("dock-spend", DockSpend);
