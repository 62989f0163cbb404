import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import editIcon from "lucide-static/icons/pencil.svg?raw";
import withdrawIcon from "lucide-static/icons/x.svg?raw";
import { canSteerWith } from "../../../host/protocol/jobs.ts";
import { toProblem } from "../../../host/protocol/problem.ts";
import type { Prompt } from "../../../host/protocol/prompt.ts";
import css from "../../../styles/chat/queue.css?inline";
import { badge, button, iconButton } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { isKey } from "../../kit/keys.ts";
import { SessionElement } from "../../state/store_element.ts";
import { returnToComposer } from "../return_to_composer.ts";
import { isSendKey } from "./send_key.ts";

/** The prompts that wait for the turn to end. */
export class DockQueue extends SessionElement {
  static override properties = { editing: { state: true } };
  static override styles = styles(css);
  declare private editing?: Prompt;
  #editedText = "";

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#rescueEdit();
  }

  override willUpdate(): void {
    if (!this.#queue.some(({ id }) => id === this.editing?.id)) this.#rescueEdit();
  }

  override updated(changed: PropertyValues): void {
    if (changed.has("editing")) this.renderRoot.querySelector("textarea")?.focus();
  }

  get #queue(): Prompt[] {
    return this.session.info.get()?.queue ?? [];
  }

  /** A prompt can leave the queue mid-edit; what was typed then goes to the draft. */
  #rescueEdit(): void {
    if (this.editing && this.#editedText !== this.editing.text) this.#addToDraft(this.#editedText);
    this.editing = undefined;
  }

  #addToDraft(text: string): void {
    const draft = this.session.draft.get();
    this.session.setDraft({ ...draft, text: [draft.text, text].filter(Boolean).join("\n\n") });
  }

  #startEdit(prompt: Prompt): void {
    this.#editedText = prompt.text;
    this.editing = prompt;
  }

  #endEdit(): void {
    this.editing = undefined;
    returnToComposer(this);
  }

  #save({ id: promptId, attachments }: Prompt): void {
    const text = this.#editedText;
    if (!text.trim() && attachments.length === 0) return this.#withdraw(promptId);
    this.#endEdit();
    this.store.call("session.editQueued", { sessionId: this.session.id, promptId, text }).catch((error) => {
      this.#addToDraft(text);
      this.store.report(toProblem(error));
    });
  }

  #withdraw(promptId: string): void {
    this.#endEdit();
    this.store.run("session.withdraw", { sessionId: this.session.id, promptId });
  }

  #sendNow(promptId: string): void {
    this.store.run("running.sendNow", { sessionId: this.session.id, promptId });
    returnToComposer(this);
  }

  #handleKey(event: KeyboardEvent, prompt: Prompt): void {
    if (isSendKey(event, this.store.settings.get().sendKey)) this.#save(prompt);
    else if (isKey(event, "Escape")) this.#endEdit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  override render(): TemplateResult {
    const renderEntry = (prompt: Prompt): TemplateResult =>
      prompt.id === this.editing?.id ? this.#renderEditor(prompt) : this.#renderPrompt(prompt);
    return html`<ul aria-label=${this.t.chat.queue.title}>${repeat(this.#queue, ({ id }) => id, renderEntry)}</ul>`;
  }

  #renderPrompt(prompt: Prompt): TemplateResult {
    const t = this.t.chat.queue;
    const text = [prompt.text, ...prompt.attachments.map(({ label }) => `[${label}]`)].join(" ").slice(0, 500);
    const { sendNow, sendNowHint, steering, steeringHint } = this.t.running;
    const line = html`<span class="grow ellipsis" title=${text}>${text}</span>`;
    if (this.session.info.get()?.steering?.includes(prompt.id)) {
      return html`<li class="row" title=${steeringHint}>${badge(steering, "info")}${line}</li>`;
    }
    return html`
      <li class="row">
        ${badge(t.title)}
        ${line}
        ${this.can.steer && canSteerWith(prompt)
          ? button({ label: sendNow, title: sendNowHint, onClick: () => this.#sendNow(prompt.id) })
          : nothing}
        ${iconButton({ label: t.edit, icon: editIcon, onClick: () => this.#startEdit(prompt) })}
        ${iconButton({ label: t.withdraw, icon: withdrawIcon, onClick: () => this.#withdraw(prompt.id) })}
      </li>
    `;
  }

  #renderEditor(prompt: Prompt): TemplateResult {
    const t = this.t.chat.queue;
    return html`
      <li class="stack">
        <textarea class="text-field" rows="2" aria-label=${t.text} .value=${prompt.text}
          @input=${({ target }: { target: HTMLTextAreaElement }) => this.#editedText = target.value}
          @keydown=${(event: KeyboardEvent) => this.#handleKey(event, prompt)}></textarea>
        <div class="actions">
          ${button({ label: this.t.shell.cancel, onClick: () => this.#endEdit() })}
          ${button({ label: t.save, onClick: () => this.#save(prompt) })}
        </div>
      </li>
    `;
  }
}
define("dock-queue", DockQueue);
