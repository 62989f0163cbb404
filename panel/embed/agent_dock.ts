import { define } from "../kit/element.ts";
import "../shell/panel.ts";
import type { DockPanel } from "../shell/panel.ts";
import { attachmentFor } from "./context.ts";
import type { DiffRequest } from "./editor_files.ts";
import { EmbeddedElement } from "./embedded_element.ts";
import type { AgentDockElement, Context, OpenFileDetail, Status } from "./types/elements.d.ts";

/** The host forgets its index of files unless it hears now and then that the panel is in use. */
const PREPARE_EVERY_MS = 60_000;

/**
 * The whole panel.
 * @attribute standalone - The panel has the page to itself, so it may badge the title and show notifications.
 * @attribute workbench-url - Where set, the panel offers to open the workbench there.
 * @attribute opens-diffs - Changes offers each text file's diff in the embedder's editor.
 * @fires open-diff - That offer was taken.
 * @fires open-file - A file link was clicked. Cancel it to open the file yourself.
 * @fires attention - A session waits for an answer or has ended a turn.
 */
class AgentDock extends EmbeddedElement implements AgentDockElement {
  static override observedAttributes = [...super.observedAttributes, "standalone", "workbench-url", "opens-diffs"];

  #nextPreparation = 0;

  constructor() {
    super("dock-panel");
    const { store } = this;
    store.hooks.openFile = (path, line) => !this.#fire("open-file", { path, line } satisfies OpenFileDetail);
    store.hooks.onAttention = (attention) => this.#fire("attention", attention);
    store.onMessage((message) => {
      if (message.type === "hello") this.#attend();
      if (message.type === "context") store.attach(message.attachment);
    });
    this.addEventListener("focusin", () => this.#attend());
    for (const type of ["focusin", "keydown"]) this.addEventListener(type, () => this.#prepareSearch());
  }

  addContext(context: Context): void {
    this.store.attach(attachmentFor(context));
  }

  removeContext(context: Context): void {
    const session = this.store.session.get();
    if (!session) return;
    const unwanted = JSON.stringify(attachmentFor(context));
    const draft = session.draft.get();
    const attachments = draft.attachments.filter((each) => JSON.stringify(each) !== unwanted);
    if (attachments.length < draft.attachments.length) session.setDraft({ ...draft, attachments });
  }

  focusComposer(): void {
    (this.content as DockPanel).focusComposer();
  }

  async locateFile(path: string): Promise<string | undefined> {
    return (await import("./editor_files.ts")).locateFile(this.store, path);
  }

  watchStatus(listener: (status: Status) => void): () => void {
    const stopping = new AbortController();
    import("./status.ts").then(({ watchStatus }) => watchStatus(this.store, listener, stopping.signal));
    return () => stopping.abort();
  }

  override attributeChangedCallback(): void {
    this.store.hooks.openDiff = this.hasAttribute("opens-diffs") ? (file) => this.#openDiff(file) : undefined;
    const workbenchUrl = this.getAttribute("workbench-url");
    this.store.hooks.openWorkbench = workbenchUrl ? () => void open(workbenchUrl, "agent-dock-workbench") : undefined;
    Object.assign(this.content, { standalone: this.hasAttribute("standalone") });
    super.attributeChangedCallback();
  }

  async #openDiff(file: DiffRequest): Promise<void> {
    const diff = await (await import("./editor_files.ts")).readDiff(this.store, file);
    if (diff) this.#fire("open-diff", diff);
  }

  #attend(): void {
    this.store.run("editor.attend", {});
  }

  /** Has the project's files indexed before the first `@` is typed. */
  #prepareSearch(): void {
    if (performance.now() < this.#nextPreparation) return;
    this.#nextPreparation = performance.now() + PREPARE_EVERY_MS;
    this.store.call("files.prepareSearch", {}).catch(() => this.#nextPreparation = 0);
  }

  /** False if a listener cancelled it. */
  #fire(name: "open-file" | "open-diff" | "attention", detail: object): boolean {
    const cancelable = name === "open-file";
    return this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true, cancelable }));
  }
}
define("agent-dock", AgentDock);
