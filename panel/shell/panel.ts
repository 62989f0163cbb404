import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import css from "../../styles/shell/panel.css?inline";
import "../chat/chat.ts";
import type { DockChat } from "../chat/chat.ts";
import { button } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import { isImeKey } from "../kit/keys.ts";
import { lazy } from "../kit/lazy.ts";
import type { SessionStore } from "../state/session_store.ts";
import { RootElement, rootStyles, setLanguage } from "../state/store_element.ts";
import "./header.ts";
import type { DockHeader } from "./header.ts";
import { loadActions } from "./load_actions.ts";
import { hostNotices, problemBox, sessionNotices } from "./notices.ts";
import "./status_line.ts";
import "./tab_strip.ts";

const withHistory = lazy(() => import("../history/history.ts"));
const withChanges = lazy(() => import("../changes/changes_view.ts"));
const withChangesBar = lazy(() => import("../changes/changes_bar.ts"));
const withUsage = lazy(() => import("../usage/usage.ts"));
const withSettings = lazy(() => import("../settings/form.ts"));
const withUnityBar = lazy(() => import("../unity/unity_bar.ts"));
const withRunConfigBar = lazy(() => import("../delegation/children/run_config_bar.ts"));
const withWorktreeBar = lazy(() => import("../worktrees/worktree_bar.ts"));
const withOpenFileDialog = lazy(() => import("../editors/open_file_dialog.ts"));
const withSideDock = lazy(() => import("../delegation/side_dock.ts"));

/** The whole panel: tabs, header, the chat or a view over it, and the status line. */
export class DockPanel extends RootElement {
  static override properties = { standalone: { type: Boolean } };
  static override styles = rootStyles(css);
  /** Set where the panel has the page to itself, and so may use its title, its focus and notifications. */
  declare standalone: boolean;
  #listening?: AbortController;
  #watchingAttention?: Promise<void>;
  #seenId?: string;
  #shown = "";
  #hasShownChat = false;
  #isAskedToFocus = false;

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = this.#listening = new AbortController();
    document.addEventListener("visibilitychange", () => this.requestUpdate(), { signal });
    this.addEventListener("keydown", (event) => this.#handleKey(event), { signal });
    this.addEventListener("focus-dropped", () => this.#focusView({ keepsPlace: this.matches(":focus-within") }), {
      signal,
    });
    // With nothing focused, keys go to the body and never reach this element.
    document.addEventListener("keydown", (event) => {
      if (this.standalone && event.target === document.body) this.#handleKey(event);
    }, { signal });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
  }

  override shouldUpdate(changed: PropertyValues): boolean {
    // Neither of these needs to wait for the language.
    if (changed.has("store")) this.store?.showSessions();
    if (changed.has("standalone") && this.standalone && location.hash === "#history") {
      this.store.view.set("history");
      withHistory(nothing);
    }
    return super.shouldUpdate(changed);
  }

  override willUpdate(): void {
    this.#hasShownChat ||= this.store.view.get() === "chat";
  }

  override updated(): void {
    if (!this.store.host.get()) return;
    if (this.standalone) {
      setLanguage(document.documentElement, this.lang);
      this.#watchingAttention ??= import("./awareness.ts").then(({ watchAttention }) => watchAttention(this.store));
    }
    // Small, and often the first thing opened.
    withHistory(nothing);
    this.#markSeen();
    this.#focusNewView();
  }

  /** Shows the chat and puts the caret in its composer, once there is one. */
  focusComposer(): void {
    this.#isAskedToFocus = true;
    this.#shown = "";
    this.store.view.set("chat");
    this.requestUpdate();
  }

  get #chat(): DockChat | null {
    return this.renderRoot.querySelector<DockChat>("dock-chat");
  }

  /** An embedded panel never pulls the focus out of the editor around it. */
  get #mayTakeFocus(): boolean {
    return this.standalone || this.#isAskedToFocus || this.matches(":focus-within, :hover");
  }

  #focusNewView(): void {
    const { view, session, visits } = this.store;
    const shown = `${view.get()} ${session.get()?.info.get()?.id} ${visits.get()}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (this.#mayTakeFocus) this.#focusView();
    if (this.#chat) this.#isAskedToFocus = false;
  }

  #focusView({ keepsPlace = false } = {}): void {
    if (this.store.view.get() === "chat") this.#chat?.focusComposer();
    else if (!keepsPlace) this.renderRoot.querySelector<HTMLElement>(".view h2")?.focus({ preventScroll: true });
  }

  #markSeen(): void {
    const tab = this.store.activeTab.get();
    if (!tab || document.hidden || !tab.unread && tab.id === this.#seenId) return;
    this.#seenId = tab.id;
    this.store.call("session.seen", { sessionId: tab.id }).catch(() => {/* The tab was closed meanwhile. */});
  }

  #stepTab(step: number): void {
    const { tabs } = this.store.host.get()!;
    const next = tabs.at((tabs.indexOf(this.store.activeTab.get()!) + step) % tabs.length);
    if (next) this.store.openSession(next.id);
  }

  #shortcut(event: KeyboardEvent): (() => unknown) | undefined {
    const { altKey, ctrlKey, metaKey } = event;
    // Caps Lock changes the key's name.
    const key = event.key.toLowerCase();
    const { store } = this;
    const tab = store.activeTab.get();
    const showsChat = store.view.get() === "chat";
    if (key === "escape" && !showsChat) return () => store.view.set("chat");
    if (key === "escape" && store.delegationId.get()) return () => store.openDelegation(undefined);
    if (key === "f" && (ctrlKey || metaKey) && showsChat) return () => this.#chat?.openFind();
    if (!altKey) return undefined;
    const shortcuts: Record<string, () => unknown> = {
      m: () => this.renderRoot.querySelector<DockHeader>("dock-header")?.focusModel(),
      p: () => import("../permissions/cycle_mode.ts").then(({ cycleMode }) => cycleMode(store)),
      n: () => store.newSession(),
      w: () => tab && loadActions().then(({ closeTab }) => closeTab(this, tab)),
      j: () => this.#stepTab(-1),
      k: () => this.#stepTab(1),
      h: () => store.toggleView("history"),
      s: () => store.toggleView("settings"),
      "/": () => loadActions().then(({ showShortcuts }) => showShortcuts(this)),
    };
    return shortcuts[key];
  }

  #handleKey(event: KeyboardEvent): void {
    if (event.defaultPrevented || isImeKey(event) || !this.store.host.get()) return;
    const act = this.#shortcut(event);
    if (!act) return;
    event.preventDefault();
    act();
  }

  #renderSideDock(session: SessionStore): unknown {
    const { store } = this;
    const delegation = session.delegations.get().find(({ id }) => id === store.delegationId.get());
    if (!delegation) return nothing;
    const dock = html`<dock-side-dock .store=${store} .session=${session} .delegation=${delegation}></dock-side-dock>`;
    return withSideDock(keyed(delegation.id, dock));
  }

  #renderChat(session: SessionStore): TemplateResult {
    const { store } = this;
    const runConfigBar = html`<dock-run-config-bar .store=${store} .session=${session}></dock-run-config-bar>`;
    const changesBar = html`<dock-changes-bar .store=${store} .session=${session}></dock-changes-bar>`;
    const worktreeBar = html`<dock-worktree-bar .store=${store} .session=${session}></dock-worktree-bar>`;
    const { folder, worktree } = session.info.get()!;
    const isUnity = store.host.get()!.editor?.unity;
    const unityBar = html`<dock-unity-bar .store=${store} .session=${session}></dock-unity-bar>`;
    return html`
      <div class="chat ${store.view.get() === "chat" ? "" : "covered"}">
        <dock-chat .store=${store} .session=${session}>
          ${sessionNotices(store, session)}
          ${session.info.get()!.runConfig ? withRunConfigBar(runConfigBar) : nothing}
          ${worktree || folder && isUnity ? withWorktreeBar(worktreeBar) : nothing}
          ${isUnity ? withUnityBar(unityBar) : nothing}
          ${store.host.get()!.changes?.[session.id] ? withChangesBar(changesBar) : nothing}
        </dock-chat>
        ${this.#renderSideDock(session)}
      </div>
    `;
  }

  #renderUnopened(session: SessionStore | undefined): TemplateResult {
    const failure = session?.failure.get();
    const retry = button({ label: this.t.shell.retry, onClick: () => session?.open() });
    return html`<div class="unopened ${this.store.view.get() === "chat" ? "" : "covered"}">
      ${failure ? [problemBox(this.store, failure), retry] : html`<span class="dim">${this.t.shell.loading}</span>`}
    </div>`;
  }

  #renderView(): unknown {
    const { store } = this;
    const view = store.view.get();
    if (view === "chat") return nothing;
    const session = store.session.get();
    const content = view === "changes"
      ? session && withChanges(keyed(session, html`<dock-changes .store=${store} .session=${session}></dock-changes>`))
      : view === "history"
      ? withHistory(html`<dock-history .store=${store}></dock-history>`)
      : view === "usage"
      ? withUsage(html`<dock-usage .store=${store}></dock-usage>`)
      : withSettings(html`<dock-settings-form .store=${store}></dock-settings-form>`);
    return html`
      <div class="view">
        <div class="toolbar">
          <h2 class="grow ellipsis" tabindex="-1">${this.t.shell[view]}</h2>
          ${button({ label: this.t.shell.backToChat, look: "flat", onClick: () => store.view.set("chat") })}
        </div>
        ${content}
      </div>
    `;
  }

  override render(): TemplateResult {
    const { store } = this;
    if (!store.host.get()) return hostNotices(store);
    const active = store.session.get();
    const session = active?.info.get() && active;
    const openFileDialog = html`<dock-open-file-dialog .store=${store}></dock-open-file-dialog>`;
    return html`
      <dock-tab-strip .store=${store}></dock-tab-strip>
      ${session ? html`<dock-header .store=${store} .session=${session}></dock-header>` : nothing}
      ${hostNotices(store)}
      <div class="body">
        ${session && this.#hasShownChat ? keyed(session, this.#renderChat(session)) : this.#renderUnopened(active)}
        ${this.#renderView()}
      </div>
      ${session ? html`<dock-status-line .store=${store} .session=${session}></dock-status-line>` : nothing}
      ${store.unopenedFile.get() ? withOpenFileDialog(openFileDialog) : nothing}
    `;
  }
}
define("dock-panel", DockPanel);
