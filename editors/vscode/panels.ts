import type { Context, Status } from "agent-dock";
import { commands, EventEmitter, Uri, ViewColumn, type WebviewPanel, type WebviewView, window } from "vscode";
import { PageLink } from "./page_link.ts";
import type { FromPage } from "./page_messages.ts";
import { t } from "./words.ts";
import type { WorkspaceHost } from "./workspace_host.ts";

export const VIEW = "agentDock.view";
export const TAB = "agentDock.tab";
/** A hidden page goes on reporting the status, and keeps its scroll position. */
export const KEEP_PAGE = { retainContextWhenHidden: true };

type Frame = WebviewView | WebviewPanel;
const isTab = (frame: Frame): frame is WebviewPanel => "reveal" in frame;

/** The places that show the panel: the view in the activity bar, and an editor tab. */
export class Panels {
  /** The one used last is at the end. */
  #open: { frame: Frame; link: PageLink }[] = [];
  #unplaced?: Context[];
  readonly #changes = new EventEmitter<void>();
  readonly onStatus = this.#changes.event;

  constructor(
    private readonly host: WorkspaceHost,
    private readonly extension: Uri,
    private readonly onRequest: (message: FromPage) => void,
  ) {
    host.onChange((state) => {
      for (const { link } of this.#open) link.show(state);
      this.#report();
    });
  }

  /** That of the panel used last. */
  get status(): Status | undefined {
    return this.host.state?.url ? this.#open.findLast(({ link }) => link.status)?.link.status : undefined;
  }

  get isVisible(): boolean {
    return this.#open.some(({ frame }) => frame.visible);
  }

  adopt(frame: Frame): void {
    const link = new PageLink(frame.webview, this.extension, (message) => {
      if (message.kind === "focused") this.#open = [...this.#without(frame), { frame, link }];
      if (message.kind === "focused" || message.kind === "status") this.#report();
      this.onRequest(message);
    });
    this.#open.push({ frame, link });
    frame.onDidDispose(() => {
      this.#open = this.#without(frame);
      link.dispose();
      this.#report();
    });
    if (isTab(frame)) frame.iconPath = Uri.joinPath(this.extension, "icon.svg");
    link.show(this.host.state);
    if (this.#unplaced) link.compose(this.#unplaced);
    this.#unplaced = undefined;
    if (!this.host.state) this.host.start();
  }

  openTab(): void {
    const tab = this.#open.map(({ frame }) => frame).find(isTab);
    if (tab) return tab.reveal();
    this.#unplaced ??= [];
    this.adopt(window.createWebviewPanel(TAB, "Agent Dock", ViewColumn.Beside, KEEP_PAGE));
  }

  /** Goes to the composer of the panel used last, preferring one that shows, and adds these to it. */
  async compose(contexts: Context[]): Promise<void> {
    const target = this.#open.findLast(({ frame }) => frame.visible) ?? this.#open.at(-1);
    if (!target) this.#unplaced = [...this.#unplaced ?? [], ...contexts];
    if (target && isTab(target.frame)) target.frame.reveal();
    else await commands.executeCommand(`${VIEW}.focus`);
    target?.link.compose(contexts);
  }

  #without(frame: Frame): { frame: Frame; link: PageLink }[] {
    return this.#open.filter((each) => each.frame !== frame);
  }

  #report(): void {
    const waiting = this.status?.waiting ?? 0;
    for (const { frame } of this.#open) {
      if (isTab(frame)) frame.title = waiting > 0 ? `(${waiting}) Agent Dock` : "Agent Dock";
      // VS Code keeps the last badge when it is given none, and hides one of 0.
      else frame.badge = { value: waiting, tooltip: waiting > 0 ? t.status.waiting(waiting) : "" };
    }
    this.#changes.fire();
  }
}
