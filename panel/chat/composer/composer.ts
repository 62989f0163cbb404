import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import attachIcon from "lucide-static/icons/paperclip.svg?raw";
import removeIcon from "lucide-static/icons/x.svg?raw";
import { toProblem } from "../../../host/protocol/problem.ts";
import type { Attachment, Draft } from "../../../host/protocol/prompt.ts";
import chipsCss from "../../../styles/chat/chips.css?inline";
import css from "../../../styles/chat/composer.css?inline";
import { typedCommand } from "../../commands/typed_command.ts";
import { button, helpBox, iconButton } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { isImeKey, isKey } from "../../kit/keys.ts";
import { isShellCommand, runShell, stopShell } from "../../running/run_shell.ts";
import { SessionElement } from "../../state/store_element.ts";
import { attachmentChips } from "../attachment_chips.ts";
import type { Refusal } from "./attachments.ts";
import { Completer } from "./completer.ts";
import { Recall, typedLines } from "./recall.ts";
import { isSendKey, sendKeyName } from "./send_key.ts";
import { ATTACHMENT_TYPE } from "./transfer.ts";

const loadCommands = () => import("../../commands/panel_commands.ts");

/** The box that prompts are typed in. Fires `engaged` when a person first turns to it, and `sent`. */
export class DockComposer extends SessionElement {
  static override properties = { refusals: { state: true } };
  static override styles = styles(chipsCss, css);
  declare private refusals: Refusal[];
  readonly #completer = new Completer(
    () => this.store,
    () => this.#panelCommands?.withPanelCommands(this, this.catalog.commands) ?? this.catalog.commands,
    () => this.#box,
    () => this.#edit({ text: this.#box.value }),
    (event) => this.#runKey(event) || document.execCommand("insertLineBreak"),
  );
  readonly #recall = new Recall();
  #panelCommands?: Awaited<ReturnType<typeof loadCommands>>;
  /** What a session with no prompt of its own recalls, newest first. */
  #projectPrompts?: string[];
  #focusingByScript = false;
  #engaged = false;
  #composing = false;

  constructor() {
    super();
    this.refusals = [];
  }

  get #box(): HTMLTextAreaElement {
    return this.renderRoot.querySelector("textarea")!;
  }

  /** Starts no CLI, since nobody has shown yet that they mean to type. */
  async focusBox(): Promise<void> {
    await this.updateComplete;
    this.#focusingByScript = true;
    this.#box?.focus();
    this.#focusingByScript = false;
  }

  attachFrom(transfer: DataTransfer): void {
    this.#attach([...transfer.files], transfer.getData(ATTACHMENT_TYPE));
  }

  async #attach(files: File[], json = ""): Promise<void> {
    const { parseAttachment, readAttachment, refuseAnother, refuseTogether } = await import("./attachments.ts");
    const refusals: Refusal[] = [];
    for (const source of json ? [json] : files) {
      const full = refuseAnother(this.session.draft.get().attachments);
      if (full) {
        refusals.push(full);
        break;
      }
      const read = typeof source === "string" ? parseAttachment(source) : await readAttachment(source);
      if (typeof read === "function") {
        refusals.push(read);
        continue;
      }
      const attachments = [...this.session.draft.get().attachments, read];
      const overflow = refuseTogether(attachments);
      if (overflow) {
        refusals.push(overflow);
        break;
      }
      this.#edit({ attachments });
    }
    this.refusals = refusals;
  }

  #edit(change: Partial<Draft>): void {
    this.session.setDraft({ ...this.session.draft.get(), ...change });
  }

  #remove(index: number): void {
    this.#edit({ attachments: this.session.draft.get().attachments.toSpliced(index, 1) });
    this.focusBox();
  }

  #engage(): void {
    if (this.#engaged || this.#focusingByScript) return;
    this.#engaged = true;
    this.dispatchEvent(new Event("engaged"));
    // A CLI that cannot start says so again, where it matters, when the prompt is sent.
    this.store.call("session.warm", { sessionId: this.session.id }).catch(() => {});
  }

  /** Unlike a prompt, a `!command` does not wait for the host: it would run at a time that nobody chose, or be lost. */
  get #lacksHost(): boolean {
    return isShellCommand(this.session.draft.get()) && this.store.connection.get() === "offline";
  }

  #send(): void {
    if (!hasContent(this.session.draft.get()) || this.#lacksHost) return;
    this.#completer.close();
    this.refusals = [];
    this.store.report(undefined);
    const command = typedCommand(this.session.draft.get().text, this.catalog.commands);
    if (command) return void this.#runCommand(command);
    if (isShellCommand(this.session.draft.get())) runShell(this.store, this.session);
    else this.session.send().catch((error) => this.store.report(toProblem(error)));
    this.#engaged = false;
    this.dispatchEvent(new Event("sent"));
    this.focusBox();
  }

  /** Its text comes back if it is refused. Attachments stay for the next prompt. */
  async #runCommand({ name, rest }: NonNullable<ReturnType<typeof typedCommand>>): Promise<void> {
    const { text } = this.session.draft.get();
    this.#edit({ text: "" });
    this.focusBox();
    try {
      await (await loadCommands()).runCommand(this, name, rest);
    } catch (error) {
      this.#edit({ text: text + this.session.draft.get().text });
      this.store.report(toProblem(error));
    }
  }

  #stop(): void {
    this.store.run("session.stop", { sessionId: this.session.id });
    this.focusBox();
  }

  #handleInput(): void {
    this.#engage();
    this.#edit({ text: this.#box.value });
    this.#completer.refresh();
    if (this.#panelCommands || !/^[/／]/.test(this.#box.value)) return;
    loadCommands().then((loaded) => {
      this.#panelCommands = loaded;
      if (this.#box.matches(":focus")) this.#completer.refresh();
    });
  }

  #handleBlur({ relatedTarget }: FocusEvent): void {
    this.#engaged = false;
    if ((relatedTarget as Element | null)?.id !== "suggestions") this.#completer.close();
  }

  #handlePaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData ?? new DataTransfer();
    // An office program puts a picture of the copied text beside the text itself.
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    this.#attach([...files]);
  }

  #handlePick({ target }: { target: HTMLInputElement }): void {
    this.#attach([...target.files ?? []]);
    target.value = "";
  }

  #handleKey(event: KeyboardEvent): void {
    if (isImeKey(event) || !(this.#completer.handleKey(event) || this.#runKey(event))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  #runKey(event: KeyboardEvent): boolean {
    // While the side dock is open, Esc is for closing it.
    const stoppable = this.session.info.get()?.running && !this.store.delegationId.get();
    if (isSendKey(event, this.store.settings.get().sendKey)) this.#send();
    else if (isKey(event, "Escape") && stoppable) this.#stop();
    else if (isKey(event, "Escape")) return !this.store.delegationId.get() && stopShell(this.store, this.session);
    else return this.#recallPrompt(event);
    return true;
  }

  #recallPrompt(event: KeyboardEvent): boolean {
    if (/^Arrow(Left|Right)$|^Home$|^End$/.test(event.key)) this.#completer.close();
    const direction = ({ ArrowUp: "older", ArrowDown: "newer" } as const)[event.key];
    const { value, selectionStart } = this.#box;
    if (!direction || event.shiftKey || event.altKey || selectionStart < value.length) return false;
    return this.#stepRecall(direction, value);
  }

  #stepRecall(direction: "older" | "newer", shown: string): boolean {
    const { session } = this;
    const { isNew, jobs } = session.info.get()!;
    const prompts = (): string[] => [
      ...isNew ? this.#projectPrompts?.toReversed() ?? [] : [],
      ...typedLines(session.items.get(), jobs),
    ];
    const hasMore = isNew ? !this.#projectPrompts : session.hasEarlier.get();
    const loadMore = (): Promise<unknown> =>
      isNew ? this.store.call("history.prompts", {}).then((all) => this.#projectPrompts = all) : session.loadEarlier();
    const text = this.#recall.step(direction, shown, prompts);
    if (text !== undefined) this.#edit({ text });
    else if (direction === "older" && this.#recall.appliesTo(shown) && hasMore) {
      loadMore().then(
        () => session.draft.get().text === shown && this.#stepRecall(direction, shown),
        (error) => this.store.report(toProblem(error)),
      );
    } else return false;
    return true;
  }

  override updated(): void {
    this.renderRoot.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  override render(): TemplateResult {
    const t = this.t.chat.composer;
    const draft = this.session.draft.get();
    const running = this.session.info.get()?.running;
    const { activeId, isOpen } = this.#completer;
    const isShell = isShellCommand(draft);
    const shellHint = this.#lacksHost ? this.t.running.shellOffline : this.t.running.shellHint;
    const sendHint = isShell ? shellHint : t.sendHint(sendKeyName(this.store.settings.get().sendKey));
    const removeButton = (attachment: Attachment, index: number): TemplateResult =>
      iconButton({ label: t.remove(attachment.label), icon: removeIcon, onClick: () => this.#remove(index) });
    return html`
      ${this.#completer.render(t.suggestions)}
      ${this.refusals.length > 0 ? this.#renderRefusals() : nothing}
      ${attachmentChips(draft.attachments, t.attachments, removeButton)}
      <textarea
        class="text-field"
        rows="2"
        aria-label=${t.message}
        aria-autocomplete="list"
        aria-controls=${isOpen ? "suggestions" : nothing}
        aria-activedescendant=${activeId ?? nothing}
        placeholder=${running ? t.placeholderRunning : t.placeholder(this.agentName)}
        .value=${live(this.#composing ? this.#box.value : draft.text)}
        @compositionstart=${() => this.#composing = true}
        @compositionend=${() => this.#composing = false}
        @input=${this.#handleInput}
        @keydown=${this.#handleKey}
        @paste=${this.#handlePaste}
        @focus=${this.#engage}
        @pointerdown=${this.#engage}
        @blur=${this.#handleBlur}
      ></textarea>
      <div class="row">
        <input type="file" multiple hidden @change=${this.#handlePick}>
        ${iconButton({
          label: t.attach,
          icon: attachIcon,
          onClick: () => this.renderRoot.querySelector("input")?.click(),
        })}
        <span class="hint grow ellipsis">${sendHint}</span>
        ${running ? button({ label: t.stop, onClick: () => this.#stop() }) : nothing}
        ${button({
          label: isShell ? this.t.running.run : t.send,
          look: "primary",
          disabled: !hasContent(draft) || this.#lacksHost,
          onClick: () => this.#send(),
        })}
      </div>
    `;
  }

  #renderRefusals(): TemplateResult {
    return helpBox(
      "error",
      this.refusals.map((refusal) => html`<div>${refusal(this.t.chat.composer)}</div>`),
      button({ label: this.t.shell.close, onClick: () => this.refusals = [] }),
    );
  }
}
define("dock-composer", DockComposer);

export function hasContent({ text, attachments }: Draft): boolean {
  return text.trim() !== "" || attachments.length > 0;
}
