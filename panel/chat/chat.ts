import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { toProblem } from "../../host/protocol/problem.ts";
import css from "../../styles/chat/chat.css?inline";
import { define, styles } from "../kit/element.ts";
import { lazy } from "../kit/lazy.ts";
import type { DockApprovals } from "./approvals/approvals.ts";
import { carriesAttachments } from "./composer/transfer.ts";
import "./composer/composer.ts";
import type { DockComposer } from "./composer/composer.ts";
import { emptyState } from "./empty_state.ts";
import { SessionElement } from "../state/store_element.ts";
import type { DockTranscript } from "./transcript/transcript.ts";
import { backgroundJobs } from "../../host/protocol/jobs.ts";

const withApprovals = lazy(() => import("./approvals/approvals.ts"));
const withRunning = lazy(() => import("../running/strip.ts"));
const withQueue = lazy(() => import("./composer/queue.ts"));
/** Called ahead of need, where a conversation is about to show. */
export const loadTranscript = (): Promise<unknown> => import("./transcript/transcript.ts");

/** One session's conversation, its open requests and its composer. Children show just above the composer. */
export class DockChat extends SessionElement {
  static override styles = styles(css);

  constructor() {
    super();
    this.addEventListener("keydown", this.#handleKey);
    this.addEventListener("dragover", this.#handleDrag);
    this.addEventListener("dragleave", () => this.toggleAttribute("dropping", false));
    this.addEventListener("drop", this.#handleDrop);
    this.addEventListener("compose", () => this.focusComposer());
  }

  get #composer(): DockComposer | null {
    return this.renderRoot.querySelector("dock-composer");
  }

  async focusComposer(): Promise<void> {
    await this.updateComplete;
    await this.#composer?.focusBox();
  }

  async openFind(): Promise<void> {
    (await this.#transcript())?.openFind();
  }

  async #transcript(): Promise<DockTranscript | null> {
    if (!customElements.get("dock-transcript")) await loadTranscript();
    return this.renderRoot.querySelector("dock-transcript");
  }

  async #suggest(text: string): Promise<void> {
    this.focusComposer();
    await this.session.send({ text, attachments: [] }).catch((error) => this.store.report(toProblem(error)));
  }

  #handleKey(event: KeyboardEvent): void {
    const { ctrlKey, metaKey, altKey, shiftKey } = event;
    const key = event.key.toLowerCase();
    const approvals = this.renderRoot.querySelector<DockApprovals>("dock-approvals");
    if (key === "f" && (ctrlKey || metaKey) && !shiftKey && !altKey) this.openFind();
    else if (key === "a" && altKey && approvals) approvals.focusCard();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #handleDrag(event: DragEvent): void {
    if (!carriesAttachments(event.dataTransfer)) return;
    event.preventDefault();
    this.toggleAttribute("dropping", true);
  }

  #handleDrop(event: DragEvent): void {
    this.toggleAttribute("dropping", false);
    if (!carriesAttachments(event.dataTransfer)) return;
    event.preventDefault();
    this.#composer?.attachFrom(event.dataTransfer);
    this.focusComposer();
  }

  override render(): unknown {
    return keyed(this.session, this.#renderSession());
  }

  #renderSession(): TemplateResult {
    const { store, session } = this;
    const info = session.info.get();
    const started = session.items.get().length > 0 || info?.running || info?.jobs;
    const asking = session.approvals.get().length > 0;
    const queued = Boolean(info?.queue.length);
    if (started) loadTranscript();
    return html`
      ${started
        ? html`<dock-transcript .store=${store} .session=${session}></dock-transcript>`
        : emptyState(store, this.harness, (text) => this.#suggest(text))}
      <p class="visually-hidden" role="status">${asking ? this.t.chat.approval.label : nothing}</p>
      ${asking ? withApprovals(html`<dock-approvals .store=${store} .session=${session}></dock-approvals>`) : nothing}
      ${backgroundJobs(info?.jobs).length > 0
        ? withRunning(html`<dock-running .store=${store} .session=${session}></dock-running>`)
        : nothing}
      <slot></slot>
      ${queued ? withQueue(html`<dock-queue .store=${store} .session=${session}></dock-queue>`) : nothing}
      <dock-composer
        .store=${store}
        .session=${session}
        @engaged=${loadTranscript}
        @sent=${async () => (await this.#transcript())?.showNewest()}
      ></dock-composer>
    `;
  }
}
define("dock-chat", DockChat);
