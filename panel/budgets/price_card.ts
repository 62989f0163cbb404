import type { TemplateResult } from "lit";
import type { PriceRequest } from "../../host/protocol/budgets.ts";
import { ApprovalCard, type CardParts } from "../chat/approvals/card.ts";
import { returnToComposer } from "../chat/return_to_composer.ts";
import { button, hint } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import { numberField } from "../kit/number_field.ts";
import { readNumber } from "../kit/typed_number.ts";

const RULES = { min: 0 };

/** Asks for a model's price, or for leave to run it uncounted. The host withdraws it once there is a price. */
export class DockPriceCard extends ApprovalCard<PriceRequest> {
  #typed(kind: "input" | "output"): string {
    return this.input<string>(kind).get() ?? "";
  }

  #priceField(kind: "input" | "output"): TemplateResult {
    const label = this.t.budgets[kind];
    const value = this.#typed(kind);
    const onInput = this.input(kind).set;
    return numberField({ label, words: this.t.typed.number, ...RULES, value, onInput });
  }

  #save(modelId: string, price: { input: number; output: number }): void {
    returnToComposer(this);
    this.store.updateSettings({ prices: { ...this.store.settings.get().prices, [modelId]: price } });
  }

  protected parts({ modelId }: PriceRequest): CardParts {
    const t = this.t.budgets;
    const [input, output] = [this.#typed("input"), this.#typed("output")].map((text) => readNumber(text, RULES));
    const isGiven = input !== undefined && output !== undefined;
    const save = (): unknown => isGiven && this.#save(modelId, { input, output });
    return {
      title: t.unpriced(modelId),
      body: hint(t.unpricedHint),
      footer: [this.#priceField("input"), this.#priceField("output")],
      actions: [
        button({ label: t.savePrice, look: "primary", disabled: !isGiven, onClick: save }),
        this.answerButton(t.uncounted, () => ({ decision: "allow" })),
        this.answerButton(t.stop, this.denial),
      ],
    };
  }
}
define("dock-price-card", DockPriceCard);
