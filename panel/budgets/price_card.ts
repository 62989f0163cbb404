import type { TemplateResult } from "lit";
import type { PriceRequest } from "../../host/protocol/budgets.ts";
import { ApprovalCard, type CardParts } from "../chat/approvals/card.ts";
import { returnToComposer } from "../chat/return_to_composer.ts";
import { button, field, hint, textField } from "../kit/controls.ts";
import { define } from "../kit/element.ts";

/** Asks for a model's price, or for leave to run it uncounted. The host withdraws it once there is a price. */
export class DockPriceCard extends ApprovalCard<PriceRequest> {
  #typed(kind: "input" | "output"): string {
    return this.input<string>(kind).get() ?? "";
  }

  #priceField(kind: "input" | "output"): TemplateResult {
    const label = this.t.budgets[kind];
    const value = this.#typed(kind);
    const onInput = this.input(kind).set;
    return field(label, textField({ label, type: "number", isAmount: true, min: 0, value, onInput }));
  }

  #save(modelId: string): void {
    const price = { input: Number(this.#typed("input")), output: Number(this.#typed("output")) };
    returnToComposer(this);
    this.store.updateSettings({ prices: { ...this.store.settings.get().prices, [modelId]: price } });
  }

  protected parts({ modelId }: PriceRequest): CardParts {
    const t = this.t.budgets;
    const isGiven = [this.#typed("input"), this.#typed("output")].every((text) => text && Number(text) >= 0);
    return {
      title: t.unpriced(modelId),
      body: hint(t.unpricedHint),
      footer: [this.#priceField("input"), this.#priceField("output")],
      actions: [
        button({ label: t.savePrice, look: "primary", disabled: !isGiven, onClick: () => this.#save(modelId) }),
        this.answerButton(t.uncounted, () => ({ decision: "allow" })),
        this.answerButton(t.stop, this.denial),
      ],
    };
  }
}
define("dock-price-card", DockPriceCard);
