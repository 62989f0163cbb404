import { html, nothing } from "lit";
import type { FanOutRequest } from "../../../host/protocol/approvals.ts";
import { findModel } from "../../../host/rules/models.ts";
import { field, hint, popup } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Asks before a turn starts more delegates than the user's limit. */
export class DockFanOutCard extends ApprovalCard<FanOutRequest> {
  static override properties = { model: { state: true } };
  declare private model?: string;

  protected parts({ limit, waiting, models }: FanOutRequest): CardParts {
    const t = this.t.chat.approval;
    const known = this.store.catalog.get()?.models ?? [];
    const choices = [
      { value: "", label: t.asListed },
      ...models.map((value) => ({ value, label: findModel(known, value)?.displayName ?? value })),
    ];
    const picker = popup({
      label: t.goOnWith,
      value: this.model ?? "",
      choices,
      onChange: (model) => this.model = model,
    });
    return {
      title: t.fanOut(waiting.length),
      body: html`
        ${hint(t.fanOutHint(limit))}
        <ul>
          ${waiting.map(({ name, modelId = t.unknownModel }) =>
            html`
              <li class="row">
                <span class="grow ellipsis" title=${name}>${name}</span>
                <span class="model ellipsis dim" title=${modelId}>${modelId}</span>
              </li>
            `
          )}
        </ul>
      `,
      footer: models.length > 0 ? field(t.goOnWith, picker) : nothing,
      actions: [
        this.answerButton(t.goOn, () => ({ decision: "allow", model: this.model || undefined }), { primary: true }),
        this.answerButton(t.deny, this.denial),
      ],
    };
  }
}
define("dock-fan-out-card", DockFanOutCard);
