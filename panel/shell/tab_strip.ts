import { signal } from "@lit-labs/signals";
import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import listIcon from "lucide-static/icons/chevron-down.svg?raw";
import usageIcon from "lucide-static/icons/chart-column.svg?raw";
import branchIcon from "lucide-static/icons/git-branch.svg?raw";
import historyIcon from "lucide-static/icons/history.svg?raw";
import workbenchIcon from "lucide-static/icons/layout-dashboard.svg?raw";
import addIcon from "lucide-static/icons/plus.svg?raw";
import settingsIcon from "lucide-static/icons/settings-2.svg?raw";
import closeIcon from "lucide-static/icons/x.svg?raw";
import type { SessionTab } from "../../host/protocol/session.ts";
import css from "../../styles/shell/tab_strip.css?inline";
import { icon, iconButton } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { entryAfterKey } from "../kit/keys.ts";
import { oneAction } from "../kit/one_action.ts";
import "../kit/menu.ts";
import type { MenuItem } from "../kit/menu.ts";
import { StoreElement } from "../state/store_element.ts";
import { loadActions } from "./load_actions.ts";

function markOf({ activity, unread, jobs }: SessionTab): "running" | "waiting" | "unread" | "background" | undefined {
  return activity !== "idle" ? activity : unread ? "unread" : jobs && "background";
}

/** The open sessions, and the buttons that lead elsewhere. */
export class DockTabStrip extends StoreElement {
  static override styles = styles(css);
  #place = "";

  #overflows = signal(false);
  #resizes = new ResizeObserver(() => this.requestUpdate());

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  override updated(): void {
    const list = this.renderRoot.querySelector("[role=tablist]")!;
    const overflows = list.scrollWidth > list.clientWidth;
    queueMicrotask(() => this.#overflows.set(overflows));
    const selected = this.renderRoot.querySelector<HTMLElement>("[aria-selected=true]");
    // Not `scrollIntoView`, which would also scroll an embedder's page.
    const place = `${this.store.activeTab.get()?.id} ${list.clientWidth}`;
    if (selected && place !== this.#place) {
      list.scrollLeft = selected.offsetLeft - (list.clientWidth - selected.offsetWidth) / 2;
    }
    this.#place = place;
  }

  #close(event: Event, tab: SessionTab): void {
    event.stopPropagation();
    loadActions().then(({ closeTab }) => closeTab(this, tab));
  }

  #handleKey(event: KeyboardEvent, tab: SessionTab): void {
    if (event.key === "Delete") return this.#close(event, tab);
    const tabs = [...this.renderRoot.querySelectorAll<HTMLElement>("[role=tab]")];
    entryAfterKey(event, tabs, tabs.indexOf(event.target as HTMLElement), "horizontal")?.focus();
  }

  #menuItems(): MenuItem[] {
    const { store, t } = this;
    const words = t.shell;
    const session = store.session.get();
    const tab = store.activeTab.get();
    const info = session?.info.get();
    const item = (
      label: string,
      enabled: unknown,
      act: (actions: Awaited<ReturnType<typeof loadActions>>) => unknown,
    ) => ({
      label,
      disabled: !enabled,
      onSelect: () => loadActions().then(act),
    });
    const isStored = tab && info && !info.isNew;
    const harness = info && store.harness(info.harness);
    const needing = (capability: "fork" | "terminal", item: MenuItem): MenuItem =>
      !harness || harness.capabilities?.[capability]
        ? item
        : { ...item, reason: t.harnesses.lacks[capability](harness.displayName) };

    return [
      item(t.worktrees.newSession, true, () => store.newSessionInWorktree()),
      item(t.worktrees.title, true, async () => (await import("../worktrees/worktree_list.ts")).showWorktrees(this)),
      item(words.rename, isStored, (actions) => actions.renameSession(this, tab!)),
      needing("fork", item(words.fork, isStored, () => store.forkSession())),
      item(words.exportMarkdown, isStored, (actions) => actions.exportMarkdown(this, tab!)),
      needing("terminal", item(words.copyCommand, isStored, (actions) => actions.copyTerminalCommand(this, tab!))),
      item(t.delegation.spend.title, info, (actions) => actions.showSpend(this, session!)),
      item(words.permissions, info, (actions) => actions.showPermissions(this, session!)),
      item(words.mcp.title, info, (actions) => actions.showMcpServers(this, session!)),
      item(words.shortcuts.title, true, (actions) => actions.showShortcuts(this)),
      item(words.closeTab, tab, (actions) => actions.closeTab(this, tab!)),
    ];
  }

  #label(tab: SessionTab): string {
    const { untitled, activity } = this.t.shell;
    const mark = markOf(tab);
    return `${tab.title || untitled}${tab.branch ? ` [${tab.branch}]` : ""}${mark ? ` (${activity[mark]})` : ""}`;
  }

  /** Reaches the tabs that do not fit, and carries the mark of one that calls for you. */
  #renderOverflow(tabs: SessionTab[]): TemplateResult {
    const marks = tabs.filter((tab) => tab !== this.store.activeTab.get()).map(markOf);
    const mark = (["waiting", "unread"] as const).find((each) => marks.includes(each));
    const items = tabs.map((tab) => ({ label: this.#label(tab), onSelect: () => this.store.openSession(tab.id) }));
    return html`
      <div class="overflow">
        <dock-menu .label=${this.t.shell.allTabs} .icon=${listIcon} .items=${items}></dock-menu>
        ${mark ? html`<span class="mark ${mark}"></span>` : nothing}
      </div>
    `;
  }

  #renderTab(tab: SessionTab, index: number): TemplateResult {
    const words = this.t.shell;
    const active = this.store.activeTab.get();
    const selected = tab.id === active?.id;
    const mark = markOf(tab);
    const label = this.#label(tab);
    const close = (event: Event) => this.#close(event, tab);
    return html`
      <button
        role="tab"
        aria-label=${label}
        aria-selected=${selected}
        aria-keyshortcuts="Delete"
        tabindex=${selected || !active && index === 0 ? 0 : -1}
        title=${label}
        @click=${() => this.store.openSession(tab.id)}
        @auxclick=${(event: MouseEvent) => event.button === 1 && close(event)}
        @keydown=${(event: KeyboardEvent) => this.#handleKey(event, tab)}
      >
        ${mark ? html`<span class="mark ${mark}"></span>` : nothing}
        ${tab.branch ? icon(branchIcon) : nothing}
        <span class="grow ellipsis">${tab.title || words.untitled}</span>
        <span class="close" title=${words.closeTab} @click=${oneAction(close)}>${icon(closeIcon)}</span>
      </button>
    `;
  }

  override render(): TemplateResult {
    const { store } = this;
    const words = this.t.shell;
    const { tabs } = store.host.get()!;
    const { openWorkbench } = store.hooks;
    const viewButton = (view: "history" | "usage" | "settings", icon: string) =>
      iconButton({
        label: words[view],
        icon,
        pressed: store.view.get() === view,
        onClick: () => store.toggleView(view),
      });
    return html`
      <div role="tablist" aria-label=${words.sessions}>
        ${repeat(tabs, ({ id }) => id, (tab, index) => this.#renderTab(tab, index))}
      </div>
      ${this.#overflows.get() ? this.#renderOverflow(tabs) : nothing}
      ${iconButton({ label: words.newSession, icon: addIcon, class: "new", onClick: () => store.newSession() })}
      ${openWorkbench && iconButton({ label: words.openWorkbench, icon: workbenchIcon, onClick: openWorkbench })}
      ${viewButton("history", historyIcon)}
      ${viewButton("usage", usageIcon)}
      ${viewButton("settings", settingsIcon)}
      <dock-menu .label=${words.more} .items=${this.#menuItems()}></dock-menu>
    `;
  }
}
define("dock-tab-strip", DockTabStrip);
