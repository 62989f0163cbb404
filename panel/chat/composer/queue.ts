import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import editIcon from "lucide-static/icons/pencil.svg?raw";
import withdrawIcon from "lucide-static/icons/x.svg?raw";
import { canSteerWith } from "../../../host/protocol/jobs.ts";
import type { Prompt } from "../../../host/protocol/prompt.ts";
import css from "../../../styles/chat/queue.css?inline";
import { badge, button, hint, iconButton } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { isKey } from "../../kit/keys.ts";
import { SessionElement } from "../../state/store_element.ts";
import { returnToComposer } from "../return_to_composer.ts";
import { QueueEdits } from "./queue_edits.ts";
import { isSendKey } from "./send_key.ts";

/** The prompts that wait for the turn to end. */
export class DockQueue extends SessionElement {
  static override styles = styles(css);

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#edits.rescue();
  }

  override willUpdate(): void {
    this.#edits.rescue();
  }

  get #queue(): Prompt[] {
    return this.session.info.get()?.queue ?? [];
  }

  get #edits(): QueueEdits {
    return QueueEdits.of(this.store, this.session);
  }

  async #startEdit(prompt: Prompt): Promise<void> {
    this.#edits.type(prompt, prompt.text);
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(`[data-prompt="${prompt.id}"]`)?.focus();
  }

  #cancel(prompt: Prompt): void {
    this.#edits.cancel(prompt);
    returnToComposer(this);
  }

  #save(prompt: Prompt): void {
    this.#edits.save(prompt);
    returnToComposer(this);
  }

  #withdraw(promptId: string): void {
    this.store.run("session.withdraw", { sessionId: this.session.id, promptId });
    returnToComposer(this);
  }

  #sendNow(promptId: string): void {
    this.store.run("running.sendNow", { sessionId: this.session.id, promptId });
    returnToComposer(this);
  }

  #handleKey(event: KeyboardEvent, prompt: Prompt): void {
    if (isSendKey(event, this.store.settings.get().sendKey)) this.#save(prompt);
    else if (isKey(event, "Escape")) this.#cancel(prompt);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  override render(): TemplateResult {
    const renderEntry = (prompt: Prompt): TemplateResult =>
      this.#edits.textOf(prompt) !== undefined ? this.#renderEditor(prompt) : this.#renderPrompt(prompt);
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
    const isEdited = this.session.info.get()?.editing?.includes(prompt.id);
    return html`
      <li class="row">
        ${isEdited ? badge(this.t.typed.editing, "warning") : badge(t.title)}
        ${line}
        ${this.can.steer && !isEdited && canSteerWith(prompt)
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
        <textarea class="text-field" rows="2" aria-label=${t.text} data-prompt=${prompt.id}
          .value=${this.#edits.textOf(prompt)}
          @input=${({ target }: { target: HTMLTextAreaElement }) => this.#edits.type(prompt, target.value)}
          @keydown=${(event: KeyboardEvent) => this.#handleKey(event, prompt)}></textarea>
        ${hint(this.t.typed.editingHint)}
        <div class="actions">
          ${button({ label: this.t.shell.cancel, onClick: () => this.#cancel(prompt) })}
          ${button({ label: t.save, onClick: () => this.#save(prompt) })}
        </div>
      </li>
    `;
  }
}
define("dock-queue", DockQueue);
