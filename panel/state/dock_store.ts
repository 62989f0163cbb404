import { computed, signal } from "@lit-labs/signals";
import type { HarnessEntry } from "../../host/protocol/harnesses.ts";
import type { Catalog, HarnessId } from "../../host/protocol/models.ts";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import type { Attachment } from "../../host/protocol/prompt.ts";
import type { SessionTab } from "../../host/protocol/session.ts";
import type { Settings } from "../../host/protocol/settings.ts";
import type { CommandArgs, CommandName, CommandResult, HostMessage, HostState } from "../../host/protocol/wire.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";
import type { Messages } from "../../l10n/en.ts";
import { Calls } from "./calls.ts";
import { type Language, loadMessages, ProblemWording, resolveLanguage } from "./language.ts";
import { SessionStore } from "./session_store.ts";
import { type Attention, attentionBetween, successorTab } from "./tabs.ts";
import type { Transport } from "./transport.ts";

export type PanelView = "chat" | "changes" | "history" | "usage" | "settings";

const NO_CATALOG: Catalog = { models: [], agentTypes: [], commands: [], hookModels: [], refreshing: false };

/** What the element around a store takes over or adds. */
export interface StoreHooks {
  /** Returns true where the embedder opened the file itself. */
  openFile?(path: string, line?: number): boolean;
  /** Where set, Changes offers a file's diff in the embedder's editor. */
  openDiff?(file: { sessionId: string; promptId?: string; path: string; line?: number }): void;
  onAttention?(attention: Attention): void;
  /** Where set, the panel offers the workbench. */
  openWorkbench?(): void;
}

/** A file link that no editor could open, and why. */
export interface UnopenedFile {
  path: string;
  line?: number;
  sessionId?: string;
  problem: Problem;
}

/** All that one element knows of its host. */
export class DockStore {
  #calls = new Calls();
  #transport?: Transport;
  #sessions = new Map<string, SessionStore>();
  #listeners = new Set<(message: HostMessage) => void>();
  #showsSessions = false;
  #creating?: Promise<void>;
  #earlyAttachments: Attachment[] = [];
  #awaitedCatalogs = new Set<HarnessId>();
  #unsavedSettings = signal<Partial<Settings>[]>([]);
  #overrides = signal<Partial<Pick<Settings, "language" | "theme">>>({});
  #problemWording = new ProblemWording();
  #wording = signal<{ language: Language; messages: Messages } | undefined>(undefined);

  /** Absent until the first connection. */
  readonly host = signal<HostState | undefined>(undefined);
  readonly connection = signal<"connecting" | "online" | "offline">("connecting");
  readonly session = signal<SessionStore | undefined>(undefined);
  readonly view = signal<PanelView>("chat");
  /** How often a session has been asked for, even the one that was showing. */
  readonly visits = signal(0);
  /** The delegation in the side dock. */
  readonly delegationId = signal<string | undefined>(undefined);
  /** The last failure of something that the user did. */
  readonly problem = signal<Problem | undefined>(undefined);
  readonly unopenedFile = signal<UnopenedFile | undefined>(undefined);
  readonly hostProblemDismissed = signal(false);
  /** The host's settings, with this page's changes that are still on their way. */
  readonly settings = computed<Settings>(() =>
    Object.assign({}, this.host.get()?.settings.values ?? DEFAULT_SETTINGS, ...this.#unsavedSettings.get())
  );
  readonly activeTab = computed(() => this.host.get()?.tabs.find(({ id }) => id === this.session.get()?.id));
  readonly harnesses = computed(() => this.host.get()?.harnesses?.entries ?? []);
  /** The catalog that the subagent settings choose from. `catalogOf` has any harness's. */
  readonly catalog = computed(() => this.host.get()?.catalog);
  readonly theme = computed(() => this.#overrides.get().theme ?? this.settings.get().theme);
  readonly language = computed(() => this.#wording.get()?.language ?? "en");
  /** Absent until the language has loaded. */
  readonly messages = computed(() => this.#wording.get()?.messages);

  /** Rejects with a `DockError`. While offline it waits for the connection. */
  readonly call = this.#calls.call;

  constructor(readonly hooks: StoreHooks = {}) {}

  connect(transport: Transport): void {
    this.disconnect();
    this.#transport = transport;
    transport.open({
      onMessage: (message) => {
        this.#receive(message);
        for (const listener of this.#listeners) listener(message);
      },
      onDrop: () => this.#drop(),
    });
    // The settings arrive later, and seldom name another language than this.
    if (!this.messages.get()) loadMessages(this.#wantedLanguage());
  }

  /** Keeps all state; a later `connect` catches up. */
  disconnect(): void {
    this.#transport?.close();
    this.#transport = undefined;
    this.#calls.pause();
  }

  /** A language or theme that wins over the settings; one left out follows them. */
  override(overrides: Partial<Pick<Settings, "language" | "theme">>): void {
    this.#overrides.set(overrides);
    if (this.connection.get() !== "connecting") this.#loadLanguage();
  }

  /** Like `call`, but shows a failure in the panel and resolves to undefined. */
  async run<Name extends CommandName>(name: Name, args: CommandArgs<Name>): Promise<CommandResult<Name> | undefined> {
    try {
      return await this.call(name, args);
    } catch (error) {
      this.report(toProblem(error));
    }
  }

  report(problem: Problem | undefined): void {
    this.problem.set(problem);
  }

  describe(problem: Problem): string {
    return this.#problemWording.describe(problem, this.language.get(), this.messages.get());
  }

  /** From then on, `describe` answers at once. */
  loadProblemWording(): Promise<void> {
    return this.#problemWording.load(this.language.get());
  }

  /** An agent that has left the settings still has its sessions, so an unknown id gets an entry too. */
  harness(id: HarnessId): HarnessEntry {
    return this.harnesses.get().find((entry) => entry.id === id) ?? { id, displayName: id, enabled: false };
  }

  /** Empty while it is on its way. The first call for a missing one asks the host for it. */
  catalogOf(id: HarnessId): Catalog {
    const catalogs = this.host.get()?.harnesses?.catalogs ?? {};
    if (Object.hasOwn(catalogs, id)) return catalogs[id]!;
    if (this.harness(id).enabled && !this.#awaitedCatalogs.has(id)) {
      this.#awaitedCatalogs.add(id);
      this.run("harness.inspect", { harness: id });
    }
    return NO_CATALOG;
  }

  /** Looks again at what is installed, and asks the harness for its catalog. */
  async recheck(harness: HarnessId): Promise<void> {
    await this.run("harness.inspect", {});
    await this.run("catalog.refresh", { harness });
  }

  async updateSettings(patch: Partial<Settings>): Promise<void> {
    this.#unsavedSettings.set([...this.#unsavedSettings.get(), patch]);
    await this.call("settings.update", patch).catch((error) => {
      // A file that cannot be read has a notice of its own, which goes once the file is mended.
      if (!this.host.get()?.settings.problem) this.report(toProblem(error));
    });
    this.#unsavedSettings.set(this.#unsavedSettings.get().filter((each) => each !== patch));
  }

  /** From here on there is always an active session. An element that shows only settings never asks for one. */
  showSessions(): void {
    if (this.#showsSessions) return;
    this.#showsSessions = true;
    this.#followTabs([]);
  }

  /** What this page knows of a tab's session, showing or not. */
  sessionOf(id: string): SessionStore {
    return this.#sessions.get(id) ?? this.#addSession(id);
  }

  openSession(id: string): void {
    this.#activate(id);
    this.view.set("chat");
    this.visits.set(this.visits.get() + 1);
  }

  async newSession(): Promise<void> {
    const created = await this.run("session.create", {});
    if (created) this.openSession(created.sessionId);
  }

  async newSessionInWorktree(): Promise<void> {
    const created = await this.run("worktrees.createSession", {});
    if (created) this.openSession(created.sessionId);
  }

  /** Opens a copy of the active session in a new tab. */
  async forkSession(): Promise<void> {
    const fork = await this.run("session.fork", { sessionId: this.session.get()!.id });
    if (fork) this.openSession(fork.sessionId);
  }

  /** Shows a view or, where it is showing, goes back to the chat. */
  toggleView(view: PanelView): void {
    this.view.set(this.view.get() === view ? "chat" : view);
  }

  /** Opens the side dock on a delegation of the active session or, with none, closes it. */
  openDelegation(id: string | undefined): void {
    this.delegationId.set(id);
    if (id) this.view.set("chat");
  }

  /** A relative path starts from the active session's folder, or with `inProject` from the project's. */
  openFile(path: string, line?: number, { inProject = false } = {}): void {
    const { id: sessionId, folder } = (inProject ? undefined : this.session.get())?.info.get() ?? {};
    // An embedder takes a relative path for one in the project.
    const placed = folder && !/^([\\/]|\w:)/.test(path) ? `${folder}/${path}` : path;
    if (this.hooks.openFile?.(placed, line)) return;
    this.call("files.open", { path, line, sessionId }).catch((error) => {
      const problem = toProblem(error);
      if (problem.code.startsWith("editor")) this.unopenedFile.set({ path, line, sessionId, problem });
      else this.report(problem);
    });
  }

  /** Puts a chip in the active session's composer, once there is one. */
  attach(attachment: Attachment): void {
    const session = this.session.get();
    if (!session?.view.get()) return void this.#earlyAttachments.push(attachment);
    const draft = session.draft.get();
    const others = draft.attachments.filter((each) => JSON.stringify(each) !== JSON.stringify(attachment));
    session.setDraft({ ...draft, attachments: [...others, attachment] });
    this.view.set("chat");
  }

  /** Hears every message from the host, after the store has. Returns the way to stop. */
  onMessage(listener: (message: HostMessage) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #receive(message: HostMessage): void {
    switch (message.type) {
      case "hello":
        this.#calls.resume((outgoing) => this.#transport?.send(outgoing));
        this.connection.set("online");
        this.#awaitedCatalogs.clear();
        this.#setHost(message.state);
        return this.#sessions.forEach((session) => session.open());
      case "state":
        return this.#setHost({ ...this.host.get()!, ...message.patch });
      case "reply":
        return this.#calls.resolve(message.id, message.result);
      case "failure":
        return message.id === undefined
          ? this.report(message.problem)
          : this.#calls.reject(message.id, message.problem);
      case "event":
        return this.#sessions.get(message.sessionId)?.receive(message.seq, message.event);
    }
  }

  #drop(): void {
    this.#calls.pause();
    // Each failed try to reconnect is a drop too.
    if (this.connection.get() === "online") this.#sessions.forEach((session) => session.dropped());
    this.connection.set("offline");
    this.#loadLanguage();
  }

  #setHost(state: HostState): void {
    const tabsBefore = this.host.get()?.tabs ?? state.tabs;
    this.host.set(state);
    this.#loadLanguage();
    this.#followTabs(tabsBefore);
    for (const attention of attentionBetween(tabsBefore, state.tabs)) this.hooks.onAttention?.(attention);
  }

  #followTabs(before: SessionTab[]): void {
    const host = this.host.get();
    if (!host || !this.#showsSessions) return;
    const isOpen = (id?: string): boolean => host.tabs.some((tab) => tab.id === id);
    for (const { id } of before) if (!isOpen(id)) this.#sessions.delete(id);

    const active = this.session.get();
    if (active && this.#sessions.has(active.id)) return;
    const next = active
      ? successorTab(before, host.tabs, active.id)
      : host.tabs.find(({ id }) => id === host.lastSeenSessionId) ?? host.tabs.at(-1);
    if (next) return this.#activate(next.id);
    this.session.set(undefined);
    this.#creating ??= this.run("session.create", {}).then((created) => {
      this.#creating = undefined;
      if (created && !this.session.get()) this.#activate(created.sessionId);
    });
  }

  #activate(id: string): void {
    const session = this.sessionOf(id);
    if (session !== this.session.get()) {
      this.delegationId.set(undefined);
      this.problem.set(undefined);
      this.session.set(session);
    }
    session.open().then(() => {
      for (const attachment of this.#earlyAttachments.splice(0)) this.attach(attachment);
    });
  }

  #addSession(id: string): SessionStore {
    const session = new SessionStore(id, this);
    session.onEvent((event) => {
      if (this.session.get() !== session) return;
      if (event.type === "replaced") this.#activate(event.sessionId);
      if (event.type === "turn_started") this.report(undefined);
    });
    this.#sessions.set(id, session);
    return session;
  }

  #wantedLanguage(): Language {
    return resolveLanguage(this.#overrides.get().language ?? this.settings.get().language, navigator.languages);
  }

  async #loadLanguage(): Promise<void> {
    const language = this.#wantedLanguage();
    if (language === this.#wording.get()?.language) return;
    const messages = await loadMessages(language);
    if (language === this.#wantedLanguage()) this.#wording.set({ language, messages });
  }
}
