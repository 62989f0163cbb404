import { html, nothing, type TemplateResult } from "lit";
import type { BudgetRequest, Spender } from "../../host/protocol/budgets.ts";
import { formatUsd } from "../../host/rules/figures.ts";
import { findModel } from "../../host/rules/models.ts";
import { ApprovalCard, type CardParts } from "../chat/approvals/card.ts";
import { field, hint, idText, popup } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import { numberField } from "../kit/number_field.ts";
import { readNumber } from "../kit/typed_number.ts";

/** Says who has spent a budget, and offers more of it, a cheaper model, or a stop. Its figures change while it is open. */
export class DockBudgetCard extends ApprovalCard<BudgetRequest> {
  get #model(): string | undefined {
    return this.approval.request.cheaperModels.find((each) => each === this.input("model").get());
  }

  #renderSpender({ name, modelId, costUsd }: Spender): TemplateResult {
    const who = name || this.agentName;
    return html`
      <li class="row">
        <span class="grow ellipsis" title=${who}>${who}</span>
        ${idText(modelId, "model dim")}
        <span class="cost">${formatUsd(costUsd)}</span>
      </li>
    `;
  }

  #renderModels(models: string[]): unknown {
    const t = this.t.budgets;
    const named = models.map((value) => ({
      value,
      label: findModel(this.catalog.models, value)?.displayName ?? value,
    }));
    const picker = popup({
      label: t.goOnWith,
      value: this.#model ?? "",
      choices: [{ value: "", label: t.sameModel }, ...named],
      onChange: this.input("model").set,
    });
    return models.length > 0 ? [field(t.goOnWith, picker), this.#model ? hint(t.cheaperHint) : nothing] : nothing;
  }

  protected parts(request: BudgetRequest): CardParts {
    const t = this.t.budgets;
    const { key, usd, spentUsd, isAtLeast, cap, suggestedUsd, delegate } = request;
    const typed = this.input<string>("amount");
    const text = typed.get() ?? String(suggestedUsd);
    const rules = { above: Number(spentUsd.toFixed(6)), max: cap?.usd };
    const budgetUsd = readNumber(text, rules);
    const amount = numberField({
      label: t.raiseTo,
      words: this.t.typed.number,
      ...rules,
      value: text,
      onInput: typed.set,
    });
    const canRaise = suggestedUsd !== undefined;
    const raise = this.answerButton(t.raise, () => ({ decision: "allow", budgetUsd, model: this.#model }), {
      primary: true,
      disabled: budgetUsd === undefined,
    });
    const spent = formatUsd(spentUsd);
    return {
      title: t.spent[key](delegate?.name ?? ""),
      body: html`
        <span class="phrases">${t.figures(isAtLeast ? t.atLeast(spent) : spent, formatUsd(usd))}</span>
        <ul aria-label=${t.spenders}>${request.spenders.map((each) => this.#renderSpender(each))}</ul>
        ${cap ? hint(`${t.caps[cap.owner](formatUsd(cap.usd), cap.reason)} (${cap.path})`) : nothing}
      `,
      footer: canRaise ? [amount, hint(t.onlyFor[key]), this.#renderModels(request.cheaperModels)] : nothing,
      actions: [canRaise ? raise : nothing, this.answerButton(t.stop, this.denial)],
    };
  }
}
define("dock-budget-card", DockBudgetCard);
