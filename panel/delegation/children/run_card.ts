import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Answer, Approval } from "../../../host/protocol/approvals.ts";
import type { RunConfig, RunRequest } from "../../../host/protocol/children.ts";
import css from "../../../styles/delegation/children/run_card.css?inline";
import { foldout, helpBox, hint } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { cardInput } from "../../state/card_input.ts";
import { SessionElement } from "../../state/store_element.ts";
import "./run_form.ts";

/** The plan card and the confirmation card, which differ only in what they say above the form. */
export class RunCard extends SessionElement {
  static override properties = { approval: { attribute: false } };
  static override styles = styles(css);
  declare approval: Approval & { request: RunRequest };

  #answer(answer: Answer): void {
    this.store.run("session.answer", { sessionId: this.session.id, approvalId: this.approval.id, answer });
    this.dispatchEvent(new Event("compose", { bubbles: true, composed: true }));
  }

  #renderTask(name: string, prompt: string): TemplateResult {
    const label = html`
      <strong class="ellipsis">${name}</strong>
      <span class="dim ellipsis grow" aria-hidden="true">${prompt.slice(0, 200)}</span>
    `;
    return foldout({ label }, html`<p class="prose">${prompt}</p>`);
  }

  #renderRaisedLevel({ raisedLevel }: RunRequest): unknown {
    if (!raisedLevel) return nothing;
    const { requested, parent } = raisedLevel;
    const { levels } = this.t.shell;
    return helpBox(
      "warning",
      this.t.children.raisedLevel(levels[requested], levels[parent && parent !== "omit" ? parent : "off"]),
    );
  }

  override render(): TemplateResult {
    const t = this.t.children;
    const { id, request } = this.approval;
    const isPlan = request.card === "plan";
    const form = html`
      <dock-run-form
        .store=${this.store}
        .session=${this.session}
        .config=${request.config}
        .input=${cardInput(this.session, id, "config")}
        .active=${request.active}
        .droppedRules=${request.droppedRules}
        .acceptLabel=${t.launch}
        .declineLabel=${t.deny}
        @accept=${({ detail }: CustomEvent<RunConfig>) => this.#answer({ decision: "launch", config: detail })}
        @decline=${() => this.#answer({ decision: "deny" })}
      >${isPlan ? hint(t.planHint) : this.#renderRaisedLevel(request)}</dock-run-form>
    `;
    return html`
      <div class="stack" role="group" aria-labelledby="title">
        <strong id="title">${isPlan ? t.planTitle : t.confirmTitle(request.agents.length)}</strong>
        ${request.summary ? html`<p class="prose">${request.summary}</p>` : nothing}
        <div class="tasks" ?hidden=${isPlan}>
          ${request.basePrompt ? this.#renderTask(t.sharedPrompt, request.basePrompt) : nothing}
          ${request.agents.map(({ name, prompt }) => this.#renderTask(name, prompt))}
        </div>
        ${keyed(id, form)}
      </div>
    `;
  }
}
define("dock-run-card", RunCard);
