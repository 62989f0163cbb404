import { html, nothing } from "lit";
import type { Answer, PlanRequest } from "../../../host/protocol/approvals.ts";
import type { PermissionMode } from "../../../host/protocol/models.ts";
import { findModel } from "../../../host/rules/models.ts";
import { field, popup } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { permissionWords } from "../../permissions/words.ts";
import { modelChoices } from "../../settings/choices.ts";
import { withRelativePrices } from "../../usage/relative_price.ts";
import "../markdown/markdown.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Asks whether to leave plan mode and carry the plan out, and on which model. */
export class DockPlanCard extends ApprovalCard<PlanRequest> {
  #approval(permissionMode: PermissionMode): () => Answer {
    const model = (): string | undefined => this.input<string>("model").get() || undefined;
    return () => ({ decision: "allow", permissionMode, note: this.reason, model: model() });
  }

  #renderModel(): unknown {
    if (!this.can.switchesMidTurn) return nothing;
    const { store, catalog } = this;
    const words = permissionWords(store);
    const own = this.session.info.get()!.model || catalog.cliDefaultModelId;
    const named = catalog.models.filter(({ id }) => id !== "default");
    const current = findModel(named, own);
    const others = modelChoices(catalog, "", this.t).filter(({ value }) => value && value !== current?.id);
    const picked = this.input<string>("model");
    const same = { value: "", label: words.sameModel(current?.displayName ?? own ?? this.t.shell.cliDefault()) };
    return field(
      words.buildWith,
      popup({
        label: words.buildWith,
        value: picked.get() ?? "",
        choices: [same, ...withRelativePrices(store, catalog, own, others)],
        onChange: picked.set,
      }),
    );
  }

  protected parts({ plan }: PlanRequest): CardParts {
    const t = this.t.chat.approval;
    return {
      title: t.plan,
      body: html`<dock-markdown .store=${this.store} .text=${plan}></dock-markdown>`,
      footer: [this.reasonField(t.planFeedback), this.#renderModel()],
      actions: [
        this.answerButton(t.approvePlan, this.#approval("default"), { primary: true }),
        this.answerButton(t.approvePlanAndEdits, this.#approval("acceptEdits")),
        this.answerButton(t.keepPlanning, this.denial),
      ],
    };
  }
}
define("dock-plan-card", DockPlanCard);
