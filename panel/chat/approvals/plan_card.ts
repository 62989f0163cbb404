import { html } from "lit";
import type { PlanRequest } from "../../../host/protocol/approvals.ts";
import { define } from "../../kit/element.ts";
import "../markdown/markdown.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Asks whether to leave plan mode and carry the plan out. */
export class DockPlanCard extends ApprovalCard<PlanRequest> {
  protected parts({ plan }: PlanRequest): CardParts {
    const t = this.t.chat.approval;
    return {
      title: t.plan,
      body: html`<dock-markdown .store=${this.store} .text=${plan}></dock-markdown>`,
      footer: this.reasonField(t.planFeedback),
      actions: [
        this.answerButton(t.approvePlan, () => ({ decision: "allow", permissionMode: "default" }), { primary: true }),
        this.answerButton(t.approvePlanAndEdits, () => ({ decision: "allow", permissionMode: "acceptEdits" })),
        this.answerButton(t.keepPlanning, this.denial),
      ],
    };
  }
}
define("dock-plan-card", DockPlanCard);
