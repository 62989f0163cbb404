import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { Answer, Approval, ApprovalRequest } from "../../../host/protocol/approvals.ts";
import { toProblem } from "../../../host/protocol/problem.ts";
import css from "../../../styles/chat/approval_card.css?inline";
import contentCss from "../../../styles/chat/content.css?inline";
import inputCss from "../../../styles/chat/tool_input.css?inline";
import { button, textField } from "../../kit/controls.ts";
import { styles } from "../../kit/element.ts";
import { cardInput, type Input } from "../../state/card_input.ts";
import { SessionElement } from "../../state/store_element.ts";
import { returnToComposer } from "../return_to_composer.ts";

export interface CardParts {
  title: string;
  /** Where it would happen, if not on this machine. */
  place?: string;
  /** Scrolls where it is long; all else stays in view. */
  body: unknown;
  /** Between the body and the buttons. */
  footer?: unknown;
  actions: unknown;
}

/** A request that waits for a person. It never takes the focus. */
export abstract class ApprovalCard<Request extends ApprovalRequest> extends SessionElement {
  static override properties: PropertyDeclarations = { approval: { attribute: false } };
  static override styles = styles(contentCss, inputCss, css);
  declare approval: Approval & { request: Request };
  #answering = false;

  protected abstract parts(request: Request): CardParts;

  /** Where a card keeps all that is typed or picked on it, so that it stays as it was left. */
  protected input<Value>(name: string): Input<Value> {
    return cardInput(this.session, this.approval.id, name);
  }

  /** What is in `reasonField`, if anything. */
  protected get reason(): string | undefined {
    return this.input<string>("reason").get()?.trim() || undefined;
  }

  protected answerButton(
    label: string,
    answer: () => Answer,
    options: { primary?: boolean; disabled?: boolean } = {},
  ): TemplateResult {
    return button({
      label,
      look: options.primary ? "primary" : undefined,
      disabled: options.disabled,
      onClick: () => this.answer(answer()),
    });
  }

  protected reasonField(label: string): TemplateResult {
    const reason = this.input<string>("reason");
    return textField({
      label,
      placeholder: label,
      value: reason.get() ?? "",
      onInput: reason.set,
      onEnter: () => this.reason && this.answer(this.denial()),
    });
  }

  protected denial = (): Answer => ({ decision: "deny", reason: this.reason });

  protected async answer(answer: Answer): Promise<void> {
    if (this.#answering) return;
    this.#answering = true;
    returnToComposer(this);
    try {
      await this.store.call("session.answer", { sessionId: this.session.id, approvalId: this.approval.id, answer });
    } catch (error) {
      this.#answering = false;
      this.store.report(toProblem(error));
    }
  }

  override render(): TemplateResult {
    const { delegate, request } = this.approval;
    const { title, place, body, footer, actions } = this.parts(request);
    return html`
      <div class="card stack" role="group" aria-labelledby="title">
        <b id="title">${title}</b>
        ${delegate ? html`<span class="asker">${this.t.chat.approval.from(delegate.name)}</span>` : nothing}
        ${place ? html`<span class="asker">${place}</span>` : nothing}
        <div class="body stack" tabindex="0">${body}</div>
        ${footer}
        <div class="actions">${actions}</div>
      </div>
    `;
  }
}
