import { html, nothing, type TemplateResult } from "lit";
import type { FanOutRequest } from "../../../host/protocol/approvals.ts";
import { findModel } from "../../../host/rules/models.ts";
import { field, hint, idText, popup } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { withRelativePrices } from "../../usage/relative_price.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Asks before one prompt starts more delegates than the user's limit. Its request changes with the settings. */
export class DockFanOutCard extends ApprovalCard<FanOutRequest> {
  #renderEntry({ name, modelId }: FanOutRequest["waiting"][number]): TemplateResult {
    const t = this.t.chat.approval;
    return html`
      <li>
        <div class="row">
          <span class="grow ellipsis" title=${name}>${name}</span>
          ${idText(modelId ?? t.unknownModel, "model dim")}
        </div>
      </li>
    `;
  }

  protected parts({ limit, waiting, models }: FanOutRequest): CardParts {
    const t = this.t.chat.approval;
    const known = this.catalog.models;
    const picked = this.input<string>("model");
    const model = models.find((each) => each === picked.get());
    const choices = [
      { value: "", label: t.asListed },
      ...models.map((value) => ({ value, label: findModel(known, value)?.displayName ?? value })),
    ];
    const picker = popup({
      label: t.goOnWith,
      value: model ?? "",
      choices: withRelativePrices(this.store, this.catalog, waiting[0]?.modelId, choices),
      onChange: picked.set,
    });
    return {
      title: t.fanOut(waiting.length),
      body: html`
        ${hint(t.fanOutHint(limit))}
        <ul>${waiting.map((entry) => this.#renderEntry(entry))}</ul>
      `,
      footer: models.length > 0 ? field(t.goOnWith, picker) : nothing,
      actions: [
        this.answerButton(t.goOn, () => ({ decision: "allow", model }), { primary: true }),
        this.answerButton(t.deny, this.denial),
      ],
    };
  }
}
define("dock-fan-out-card", DockFanOutCard);
