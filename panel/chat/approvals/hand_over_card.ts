import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { isActive } from "../../../host/protocol/delegation.ts";
import type { HandOverRequest } from "../../../host/protocol/harnesses.ts";
import { agentJobs } from "../../../host/protocol/jobs.ts";
import { type Problem, problem, toProblem } from "../../../host/protocol/problem.ts";
import { foldout, helpBox, hint } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { wouldEnd } from "../../running/would_end.ts";
import type { Input } from "../../state/card_input.ts";
import { formatTokens } from "../../state/format.ts";
import { handOverRoute } from "../content/hand_over_route.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Asks before a conversation goes to another harness, and says who gets what. */
export class DockHandOverCard extends ApprovalCard<HandOverRequest> {
  static override properties = { text: { state: true } };
  declare private text?: string | Problem;

  override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    // The host revises the card as the conversation goes on.
    if (changed.has("approval") && this.#showsText.get()) this.#loadText();
  }

  get #showsText(): Input<boolean> {
    return this.input("showsText");
  }

  #toggleText(open: boolean): void {
    if (open && !this.#showsText.get()) this.#loadText();
    this.#showsText.set(open);
  }

  async #loadText(): Promise<void> {
    this.text = await this.store.call("session.handOverText", { sessionId: this.session.id }).catch(toProblem);
  }

  #renderText(): TemplateResult {
    const { text = this.t.shell.loading } = this;
    return foldout(
      {
        label: this.t.harnesses.handOver.showText,
        open: this.#showsText.get(),
        onToggle: (open) => this.#toggleText(open),
      },
      typeof text === "string"
        ? html`<pre class="call quoted">${text}</pre>`
        : helpBox("error", this.store.describe(text)),
    );
  }

  #renderWarnings({ to, leftOut, droppedRules, mayActUnasked, stopsWork }: HandOverRequest): unknown {
    const t = this.t.harnesses.handOver;
    const rules = droppedRules.map((rule) => html`<div><code>${rule}</code></div>`);
    const info = this.session.info.get();
    const delegates = this.session.delegations.get().filter(isActive).map(({ name }) => name);
    const warnings = [
      rules.length > 0 && [t.droppedRules(to.name), rules],
      mayActUnasked && this.t.harnesses.mayActUnasked(to.name),
      leftOut.toolOutputs + leftOut.turns > 0 && t.leftOut(leftOut.toolOutputs, leftOut.turns),
      stopsWork && (info?.running || delegates.length > 0) && t.stopsWork,
    ];
    return [
      warnings.map((warning) => warning ? helpBox("warning", warning) : nothing),
      wouldEnd(this.t, [...delegates, ...agentJobs(info?.jobs).map(({ label }) => label)]),
    ];
  }

  protected parts(request: HandOverRequest): CardParts {
    const t = this.t.harnesses.handOver;
    const { from, to, isReturn, tokens, resends } = request;
    const size = formatTokens(tokens, this.store.language.get());
    const route = this.store.describe(problem("handedOver", from.name, from.modelId ?? "", to.name, to.modelId ?? ""));
    const recipient = to.vendor ?? t.unknownVendor(to.name);
    const sends = isReturn ? t.sendsMissed : t.sends;
    return {
      title: t.title(to.name),
      body: html`
        ${hint(handOverRoute(route))}
        <div class="phrases">${tokens > 0 ? sends(recipient, size) : t.sendsNoHistory(recipient)}</div>
        ${this.#renderWarnings(request)}
        ${resends === undefined ? nothing : html`<p class="hint grants" title=${resends}>${t.resends(resends)}</p>`}
        ${tokens > 0 ? this.#renderText() : nothing}
      `,
      actions: [
        this.answerButton(t.accept, () => ({ decision: "allow" }), { primary: true }),
        this.answerButton(this.t.shell.cancel, this.denial),
      ],
    };
  }
}
define("dock-hand-over-card", DockHandOverCard);
