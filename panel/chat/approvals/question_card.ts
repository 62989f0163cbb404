import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Answer, Question, QuestionRequest } from "../../../host/protocol/approvals.ts";
import { badge, textField } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import type { Input } from "../../state/card_input.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

interface Reply {
  picked: string[];
  typed: string;
}

/** A preview is shown as code anyway, so the lines that mark a code block say nothing. */
function withoutFences(preview: string): string {
  return preview.replace(/^```[^`\n]*(\n|$)/gm, "").trimEnd();
}

/** The agent's questions, each with its options and room for another answer. */
export class DockQuestionCard extends ApprovalCard<QuestionRequest> {
  #inputOf({ question }: Question): Input<Reply> {
    return this.input(`reply to ${question}`);
  }

  #replyTo(question: Question): Reply {
    return this.#inputOf(question).get() ?? { picked: [], typed: "" };
  }

  #answerTo(question: Question): string {
    const { picked, typed } = this.#replyTo(question);
    return [...picked, typed.trim()].filter(Boolean).join(", ");
  }

  /** Where only one answer is wanted, a pick and typed text replace each other. */
  #change(question: Question, change: Partial<Reply>): void {
    const kept = question.multiSelect ? this.#replyTo(question) : { picked: [], typed: "" };
    this.#inputOf(question).set({ ...kept, ...change });
  }

  #pick(question: Question, label: string, on: boolean): void {
    const others = question.multiSelect ? this.#replyTo(question).picked.filter((each) => each !== label) : [];
    this.#change(question, { picked: on ? [...others, label] : others });
  }

  get #complete(): boolean {
    return this.approval.request.questions.every((question) => question.optional || this.#answerTo(question));
  }

  #reply = (): Answer => ({
    decision: "reply",
    answers: Object.fromEntries(this.approval.request.questions.map((each) => [each.question, this.#answerTo(each)])),
  });

  protected parts({ questions, server }: QuestionRequest): CardParts {
    const t = this.t.chat.approval;
    return {
      title: server ? t.serverQuestion(server) : t.question(this.agentName),
      body: questions.map((question, index) => this.#renderQuestion(question, index)),
      actions: [
        this.answerButton(t.reply, this.#reply, { primary: true, disabled: !this.#complete }),
        this.answerButton(t.skip, this.denial),
      ],
    };
  }

  #renderQuestion(question: Question, index: number): TemplateResult {
    const { picked, typed } = this.#replyTo(question);
    const { other } = this.t.chat.approval;
    return html`
      <fieldset class="stack">
        <legend>${question.header ? badge(question.header) : nothing} ${question.question}</legend>
        ${question.options.map(({ label, description, preview }) =>
          html`
            <label class="toggle">
              <input type=${question.multiSelect ? "checkbox" : "radio"} name=${index}
                .checked=${live(picked.includes(label))}
                @change=${({ target }: { target: HTMLInputElement }) => this.#pick(question, label, target.checked)}>
              <span>${label} <span class="hint description">${description}</span></span>
            </label>
            ${preview ? html`<pre class="quoted preview" tabindex="0">${withoutFences(preview)}</pre>` : nothing}
          `
        )}
        ${textField({
          label: other,
          placeholder: other,
          value: typed,
          onInput: (text) => this.#change(question, { typed: text }),
          onEnter: () => this.#complete && this.answer(this.#reply()),
        })}
      </fieldset>
    `;
  }
}
define("dock-question-card", DockQuestionCard);
