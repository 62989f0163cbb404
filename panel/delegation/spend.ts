import { html, nothing, type TemplateResult } from "lit";
import { totalTokens, type Usage } from "../../host/protocol/delegation.ts";
import css from "../../styles/delegation/spend.css?inline";
import { hint } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { formatCost, formatTokens } from "../state/format.ts";
import { SessionElement } from "../state/store_element.ts";
import { modelLabel } from "./label.ts";
import { spendByModel, sumUsage } from "./usage.ts";

/** A session's tokens and cost, by model and by delegation. */
export class DockSpend extends SessionElement {
  static override styles = styles(css);

  #breakdown({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Usage): string {
    const short = (tokens: number): string => formatTokens(tokens, this.store.language.get());
    return this.t.delegation.spend.breakdown(
      short(inputTokens),
      short(outputTokens),
      short(cacheReadTokens),
      short(cacheWriteTokens),
    );
  }

  #renderRow(name: string, usage: Usage | undefined, detail?: string): TemplateResult {
    const language = this.store.language.get();
    return html`
      <tr>
        <th scope="row">${name}</th>
        <td>${usage ? totalTokens(usage).toLocaleString(language) : "–"}</td>
        <td>${usage?.costUsd === undefined ? "–" : formatCost(usage.costUsd, language)}</td>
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
    const delegations = this.session.delegations.get();
    const byModel = spendByModel(this.session.info.get()!.spend, delegations);
    if (byModel.size + delegations.length === 0) return hint(words.empty);
    return html`
      ${this.#renderTable(words.byModel, [
        ...[...byModel].map(([modelId, usage]) =>
          this.#renderRow(modelLabel({ modelId }, t), usage, this.#breakdown(usage))
        ),
        ...byModel.size > 1 ? [this.#renderRow(words.total, sumUsage([...byModel.values()]))] : [],
      ])}
      ${this.#renderTable(
        words.byDelegation,
        delegations.map((each) => this.#renderRow(each.name, each.usage, modelLabel(each, t))),
      )}
      ${hint(words.hint)}
    `;
  }
}
define("dock-spend", DockSpend);
