import { findTranscript } from "../harnesses/claude/transcript/store_paths.ts";
import type { Host, SessionExtension } from "../host.ts";
import { dockError } from "../protocol/problem.ts";
import type { SessionEvent } from "../protocol/session.ts";
import type { Settings } from "../protocol/settings.ts";
import { Session, type SessionChoices, type SessionObserver } from "./session.ts";
import { SessionMemory } from "./session_memory.ts";
import { classifyChange } from "./settings_change.ts";
import { TabStrip } from "./tab_strip.ts";

/** The loaded sessions: one object, and so at most one CLI, for each id, however many pages show it. */
export class SessionRegistry {
  readonly tabs: TabStrip;
  readonly #host: Host;
  readonly #extend: (session: Session) => SessionExtension[];
  readonly #loading = new Map<string, Promise<Session>>();
  readonly #loaded = new Map<string, Session>();
  readonly #closing = new Map<string, Promise<void>>();
  readonly #observers = new Set<SessionObserver>();

  constructor(host: Host, extend: (session: Session) => SessionExtension[]) {
    this.#host = host;
    this.#extend = extend;
    this.tabs = new TabStrip(host);
    host.settings.onChange((next, previous) => this.#settingsChanged(previous, next));
  }

  loaded(id: string): Session | undefined {
    return this.#loaded.get(id);
  }

  all(): Session[] {
    return [...this.#loaded.values()];
  }

  onEvent(listener: (session: Session, event: SessionEvent) => void): void {
    this.#observers.add((session, event) => event && listener(session, event));
  }

  /** Resolves once neither the session nor any of its delegates has work left. */
  async whenIdle(session: Session): Promise<void> {
    while (session.activity !== "idle") {
      const { promise, resolve } = Promise.withResolvers<void>();
      // Looked at a moment later, since the end of one piece of work can start the next.
      const observer: SessionObserver = (changed) => void (changed === session && setTimeout(resolve));
      this.#observers.add(observer);
      await promise;
      this.#observers.delete(observer);
    }
  }

  async create(choices: SessionChoices = {}): Promise<Session> {
    const id = crypto.randomUUID();
    new SessionMemory(this.#host, id).note(choices);
    return await this.#load(id);
  }

  /** @throws {DockError} `sessionNotFound` for an id that is not one of this project's sessions. */
  async open(id: string): Promise<Session> {
    const isKnown = this.#loading.has(id) || SessionMemory.read(this.#host, id) || findTranscript(this.#host, id);
    if (!isKnown) throw dockError("sessionNotFound", id);
    return await this.#load(id);
  }

  openTab(session: Session): void {
    this.tabs.add({ id: session.id, title: session.view.info.title, activity: session.activity, unread: false });
  }

  /** Moves the pages that show one session on to another. The old tab stays while its delegates work. */
  async replace(session: Session, successor: Session): Promise<void> {
    if (this.#host.attended) this.openTab(successor);
    session.emit({ type: "replaced", sessionId: successor.id });
    if (this.#host.attended && session.activity === "idle") await this.close(session.id);
  }

  async close(id: string): Promise<void> {
    this.tabs.remove(id);
    await this.#unload(id);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#loading.keys()].map((id) => this.#unload(id)));
  }

  /** For a change that only a new CLI process takes. */
  reconnectAll(): void {
    for (const session of this.all()) session.link.requestReconnect();
  }

  #load(id: string): Promise<Session> {
    const loading = this.#loading.get(id) ?? this.#read(id);
    this.#loading.set(id, loading);
    loading.catch(() => this.#loading.delete(id));
    return loading;
  }

  async #read(id: string): Promise<Session> {
    await this.#closing.get(id);
    const session = new Session(this.#host, id, (...change) => this.#changed(...change));
    await session.conversation.load();
    session.outbox.publish();
    // While another host runs the session, its queue is that host's to work off.
    if (this.#host.attended && !session.conversation.checkWriters()) await session.turns.recover();
    session.extensions.push(...this.#extend(session));
    this.#loaded.set(id, session);
    this.#changed(session);
    return session;
  }

  async #unload(id: string): Promise<void> {
    const loading = this.#loading.get(id);
    if (!loading) return;
    this.#loading.delete(id);
    const closing = loading.then((session) => (this.#loaded.delete(id), session.close()), () => {});
    this.#closing.set(id, closing);
    await closing;
    this.#closing.delete(id);
  }

  #changed(session: Session, event?: SessionEvent): void {
    if (this.#loaded.get(session.id) !== session) return;
    if (event?.type !== "delta") {
      const { activity, view } = session;
      this.tabs.update(session.id, {
        title: view.info.title,
        activity,
        ...event?.type === "turn_ended" && { unread: true },
      });
    }
    for (const observer of this.#observers) observer(session, event);
  }

  #settingsChanged(previous: Settings, next: Settings): void {
    const classes = classifyChange(previous, next);
    if (classes.has("reconnect")) this.reconnectAll();
    for (const { link, selection, view } of this.all()) {
      // A CLI that has gone is noticed where its output ends.
      if (classes.has("live")) link.settled().then((connection) => connection?.applySubagentSettings()).catch(() => {});
      if (classes.has("live")) link.activityChanged();
      if (classes.has("newSessions") && selection.followsDefault && !view.info.running) {
        // A CLI that was started ahead of the first prompt has the old default.
        void link.release().then(() => selection.publish());
      }
    }
  }
}
