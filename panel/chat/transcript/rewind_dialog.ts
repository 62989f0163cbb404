import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import removeIcon from "lucide-static/icons/x.svg?raw";
import type { PromptItem } from "../../../host/protocol/items.ts";
import { agentJobs, backgroundJobs } from "../../../host/protocol/jobs.ts";
import { type Problem, problem, toProblem } from "../../../host/protocol/problem.ts";
import type { Attachment } from "../../../host/protocol/prompt.ts";
import type { RewindPreview } from "../../../host/protocol/session_commands.ts";
import chipsCss from "../../../styles/chat/chips.css?inline";
import css from "../../../styles/chat/rewind.css?inline";
import { openDialog } from "../../kit/ask.ts";
import { badge, button, helpBox, hint, iconButton, toggle } from "../../kit/controls.ts";
import { dialog } from "../../kit/dialog.ts";
import { define, type DockElement, outermost, styles } from "../../kit/element.ts";
import { wouldEnd } from "../../running/would_end.ts";
import { Kept } from "../../state/kept.ts";
import { SessionElement } from "../../state/store_element.ts";
import { attachmentChips } from "../attachment_chips.ts";
import { hasContent } from "../composer/composer.ts";
import { isSendKey } from "../composer/send_key.ts";
import { shortPath } from "../content/file_link.ts";

/** Goes back to before a prompt or, with `edit`, replaces it, after showing which files change. Fires `rewound`, `close`. */
export class DockRewind extends SessionElement {
  static override properties = {
    prompt: { attribute: false },
    edit: { type: Boolean },
    preview: { state: true },
    failure: { state: true },
    busy: { state: true },
    restoreFiles: { state: true },
    editedText: { state: true },
    keptAttachments: { state: true },
  };
  static override styles = styles(chipsCss, css);
  declare prompt: PromptItem;
  declare edit: boolean;
  declare private preview?: RewindPreview;
  declare private failure?: Problem;
  declare private busy: boolean;
  declare private restoreFiles: boolean;
  declare private editedText?: string;
  declare private keptAttachments?: Attachment[];

  override firstUpdated(): void {
    this.store.call("session.previewRewind", this.#target)
      .then((preview) => this.preview = preview, (error) => this.failure = toProblem(error));
  }

  get #target(): { sessionId: string; promptId: string } {
    return { sessionId: this.session.id, promptId: this.prompt.id };
  }

  /** The new wording, which is there again if the dialog is opened after a reload. */
  get #kept(): Kept<string | null> {
    return new Kept(`retry-${this.prompt.id}`, this.session.id);
  }

  get #text(): string {
    return this.editedText ?? this.#kept.read() ?? this.prompt.text;
  }

  get #attachments(): Attachment[] {
    return this.keptAttachments ?? this.prompt.attachments;
  }

  get #canResend(): boolean {
    return !this.busy && !this.preview?.joinedTurn && hasContent({ text: this.#text, attachments: this.#attachments });
  }

  /** Going back ends the agent or, to before the first prompt, the whole session. */
  get #endedJobs(): string[] {
    const { info, items, hasEarlier } = this.session;
    const isFirst = !hasEarlier.get() && items.get().find(({ kind }) => kind === "prompt")?.id === this.prompt.id;
    return (isFirst ? backgroundJobs : agentJobs)(info.get()?.jobs).map(({ label }) => label);
  }

  get #changesFiles(): boolean {
    return Boolean(this.preview?.canRewindFiles && this.preview.files.length > 0);
  }

  async #rewind(conversation: boolean, files: boolean): Promise<boolean> {
    this.busy = true;
    // A rewind to the first prompt takes this element away with the conversation.
    const panel = outermost(this);
    try {
      const result = await this.store.call("session.rewind", { ...this.#target, conversation, files });
      this.dispatchEvent(new Event("rewound"));
      if (result?.notRestored.length) this.#nameNotRestored(panel, result.notRestored);
      return true;
    } catch (error) {
      this.failure = toProblem(error);
      this.busy = false;
      return false;
    }
  }

  async #nameNotRestored(panel: DockElement, files: string[]): Promise<void> {
    const { chat: { rewind: t }, shell } = this.t;
    await openDialog(panel, { label: t.rewind, closeLabel: shell.close }, (close) => [
      helpBox("warning", [
        t.notRestored,
        files.map((path) => html`<div><code>${shortPath(this.store, path)}</code></div>`),
      ]),
      html`<div class="actions">${button({ label: shell.dismiss, look: "primary", onClick: () => close() })}</div>`,
    ]);
    this.store.openSession(this.store.session.get()!.id);
  }

  async #resend(): Promise<void> {
    if (!this.#canResend) return;
    const { store } = this;
    let { session } = this;
    const edited = { text: this.#text, attachments: this.#attachments };
    const unsent = session.draft.get();
    // Going back before the first prompt leaves no conversation, so the tab goes on as a new session.
    const stopListening = session.onEvent((event) => {
      const active = store.session.get();
      if (event.type === "replaced" && active?.id === event.sessionId) session = active;
    });
    if (!await this.#rewind(true, Boolean(this.restoreFiles)).finally(stopListening)) return;
    this.#kept.write(null);
    if (session !== this.session) await session.open();
    // The rewind has put the old prompt into the draft.
    session.setDraft(unsent);
    try {
      await session.send(edited);
    } catch (error) {
      const text = [edited.text, unsent.text].filter(Boolean).join("\n\n");
      session.setDraft({ text, attachments: [...edited.attachments, ...unsent.attachments] });
      store.report(toProblem(error));
    }
  }

  #reword(text: string): void {
    this.editedText = text;
    this.#kept.write(text);
  }

  #close(): void {
    if (this.edit) this.#kept.write(null);
    this.dispatchEvent(new Event("close"));
  }

  #remove(index: number): void {
    this.keptAttachments = this.#attachments.toSpliced(index, 1);
    this.renderRoot.querySelector("textarea")?.focus();
  }

  #handleKey(event: KeyboardEvent): void {
    if (!isSendKey(event, this.store.settings.get().sendKey)) return;
    event.preventDefault();
    this.#resend();
  }

  override render(): TemplateResult {
    const t = this.t.chat.rewind;
    const lacksRewind = this.t.harnesses.lacks.rewind(this.harness.displayName);
    const onClose = (): void => this.#close();
    return dialog(
      { label: this.edit ? t.edit : t.rewind, closeLabel: this.t.shell.close, onClose },
      html`
        ${this.#renderPrompt()}
        ${hint(this.can.rewind ? (this.edit ? t.editHint : t.rewindHint) : lacksRewind)}
        <div class="stack" role="status">${this.#renderFiles()}</div>
        ${this.can.rewind ? wouldEnd(this.t, this.#endedJobs) : nothing}
        ${this.preview?.joinedTurn ? helpBox("warning", this.store.describe(problem("promptJoinedTurn"))) : nothing}
        ${this.failure ? helpBox("error", this.store.describe(this.failure)) : nothing}
        <div class="actions">${button({ label: this.t.shell.cancel, onClick: onClose })}${this.#renderActions()}</div>
      `,
    );
  }

  #renderPrompt(): TemplateResult {
    if (!this.edit) return html`<blockquote>${this.prompt.text.slice(0, 1000)}</blockquote>`;
    const t = this.t.chat.composer;
    const removeButton = ({ label }: Attachment, index: number): TemplateResult =>
      iconButton({ label: t.remove(label), icon: removeIcon, onClick: () => this.#remove(index) });
    return html`
      <textarea class="text-field" rows="4" aria-label=${this.t.chat.rewind.prompt} .value=${live(this.#text)}
        @input=${({ target }: { target: HTMLTextAreaElement }) => this.#reword(target.value)}
        @keydown=${this.#handleKey}></textarea>
      ${attachmentChips(this.#attachments, t.attachments, removeButton)}
    `;
  }

  #renderFiles(): unknown {
    const t = this.t.chat.rewind;
    if (!this.preview) return this.failure ? nothing : hint(t.checking);
    const { canRewindFiles, files, insertions, deletions, deleted, warnings = [] } = this.preview;
    const boxes = warnings.map((warning) => helpBox("warning", this.store.describe(warning)));
    if (!this.#changesFiles) return boxes.length > 0 ? boxes : hint(canRewindFiles ? t.noChanges : t.noCopies);
    const going = new Set(deleted);
    const fate = (path: string): unknown => going.has(path) ? badge(this.t.changes.rewindDeletes, "error") : nothing;
    return html`
      <div class="row">
        <b class="grow">${t.changes(files.length)}</b>
        <span class="added">+${insertions}</span>
        <span class="removed">−${deletions}</span>
      </div>
      <ul>${files.map((path) => html`<li>${shortPath(this.store, path)} ${fate(path)}</li>`)}</ul>
      ${boxes}
      ${hint(deleted ? this.t.changes.rewindKeeps : t.filesHint)}
      ${this.edit
        ? toggle({ label: t.restoreFiles, checked: this.restoreFiles, onChange: (on) => this.restoreFiles = on })
        : nothing}
    `;
  }

  #renderActions(): unknown {
    const t = this.t.chat.rewind;
    if (this.edit) {
      return button({ label: t.resend, look: "primary", disabled: !this.#canResend, onClick: () => this.#resend() });
    }
    const choices = [[t.files, false, true], [t.conversation, true, false], [t.both, true, true]] as const;
    return choices.filter(([, conversation]) => this.can.rewind || !conversation)
      .map(([label, conversation, files], index, offered) =>
        button({
          label,
          look: index === offered.length - 1 ? "primary" : undefined,
          disabled: this.busy || (conversation && this.preview?.joinedTurn) || (files && !this.#changesFiles),
          onClick: () => this.#rewind(conversation, files),
        })
      );
  }
}
define("dock-rewind", DockRewind);
