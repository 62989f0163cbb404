import { nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { html, literal, type StaticValue } from "lit/static-html.js";
import previousIcon from "lucide-static/icons/chevron-left.svg?raw";
import nextIcon from "lucide-static/icons/chevron-right.svg?raw";
import type { Approval, ApprovalRequest } from "../../../host/protocol/approvals.ts";
import css from "../../../styles/chat/approvals.css?inline";
import { iconButton } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { cardInput, type Input } from "../../state/card_input.ts";
import { SessionElement } from "../../state/store_element.ts";
import "./bypass_card.ts";
import "./fan_out_card.ts";
import "./hand_over_card.ts";
import "./permission_card.ts";
import "./plan_card.ts";
import "./question_card.ts";
import "./trust_card.ts";

const CARDS: Partial<Record<ApprovalRequest["kind"], StaticValue>> = {
  permission: literal`dock-permission-card`,
  question: literal`dock-question-card`,
  plan: literal`dock-plan-card`,
  trust: literal`dock-trust-card`,
  bypass: literal`dock-bypass-card`,
  fanOut: literal`dock-fan-out-card`,
  handOver: literal`dock-hand-over-card`,
  budget: literal`dock-budget-card`,
  price: literal`dock-price-card`,
  run: literal`dock-run-card`,
};

/** The session's open requests, one at a time, so that each has room. A new one never displaces the one showing. */
export class DockApprovals extends SessionElement {
  static override styles = styles(css);

  /** Goes to the showing card's main button or, while that is disabled, its first control. */
  focusCard(): void {
    const card = this.renderRoot.querySelector(".card:not([hidden])")?.shadowRoot;
    const control = card?.querySelector(".primary:enabled") ??
      card?.querySelector(":is(input, select, button):enabled");
    (control as HTMLElement | null)?.focus();
  }

  #isChosen({ id }: Approval): Input<boolean> {
    return cardInput(this.session, id, "isChosen");
  }

  override render(): TemplateResult {
    const approvals = this.session.approvals.get();
    const index = Math.max(0, approvals.findIndex((each) => this.#isChosen(each).get()));
    return html`
      ${approvals.length > 1 ? this.#renderPager(approvals, index) : nothing}
      ${repeat(approvals, ({ id }) => id, (approval, at) => this.#renderCard(approval, at !== index))}
    `;
  }

  #renderPager(approvals: Approval[], index: number): TemplateResult {
    const { approval: t, find } = this.t.chat;
    const go = (by: number) => (): void => {
      this.#isChosen(approvals[index]!).set(false);
      this.#isChosen(approvals.at((index + by) % approvals.length)!).set(true);
    };
    return html`
      <div class="row">
        <span class="hint grow">${t.label}</span>
        ${iconButton({ label: t.previous, icon: previousIcon, repeats: true, onClick: go(-1) })}
        <span class="hint">${find.position(index + 1, approvals.length)}</span>
        ${iconButton({ label: t.next, icon: nextIcon, repeats: true, onClick: go(1) })}
      </div>
    `;
  }

  #renderCard(approval: Approval, hidden: boolean): TemplateResult {
    const tag = CARDS[approval.request.kind];
    if (approval.request.kind === "run") import("../../delegation/children/run_card.ts");
    if (approval.request.kind === "budget") import("../../budgets/budget_card.ts");
    if (approval.request.kind === "price") import("../../budgets/price_card.ts");
    // deno-fmt-ignore
    return html`<${tag} class="card" .store=${this.store} .session=${this.session} .approval=${approval} ?hidden=${hidden}></${tag}>`;
  }
}
define("dock-approvals", DockApprovals);
