import { isDeepStrictEqual } from "node:util";
import type { Message } from "../harnesses/harness.ts";
import { backgroundJobs } from "../protocol/jobs.ts";
import type { HarnessId } from "../protocol/models.ts";
import { dockError } from "../protocol/problem.ts";
import type { SessionEvent } from "../protocol/session.ts";
import type { Settings } from "../protocol/settings.ts";
import { oneLine } from "../rules/titles.ts";
import type { SessionRecord } from "../store/records.ts";
import type { SessionExtension } from "./extension.ts";
import type { Services } from "./services.ts";
import { Session } from "./session.ts";
import { classifyChange } from "./settings_change.ts";
import { TabStrip } from "./tab_strip.ts";

const CLEAR_COMMAND = /^\s*\/(?:clear|reset|new)(?:\s+(?<name>.*\S))?\s*$/;

type Observer = (session: Session, event?: SessionEvent) => void;

/** The record of a session that follows on from this one: the same harness, model, level, rights and folder, and no turn. */
export function successorOf({ memory, selection }: Session): SessionRecord {
  const { harness, thread: { chosenLevel }, values: { project, permissionMode, denyRules, folders, worktree } } =
    memory;
  const threads = { [harness]: { model: selection.choice.model, chosenLevel } };
  return { project, harness, permissionMode, denyRules, folders, worktree, threads };
}

/** The loaded sessions: one object, and so at most one agent, for each id, however many pages show it. */
export class SessionRegistry {
  readonly tabs: TabStrip;
  readonly #services: Services;
  readonly #extend: (session: Session) => SessionExtension[];
  readonly #loading = new Map<string, Promise<Session>>();
  readonly #loaded = new Map<string, Session>();
  readonly #closing = new Map<string, Promise<void>>();
  readonly #observers = new Set<Observer>();

  constructor(services: Services, extend: (session: Session) => SessionExtension[]) {
    this.#services = services;
    this.#extend = extend;
    this.tabs = new TabStrip(services);
    services.settings.onChange((next, previous) => this.#settingsChanged(previous, next));
    services.policy.onChange((next, previous) => {
      // A harness may take its list of barred models only as it starts.
      if (!isDeepStrictEqual(next.deniedModels, previous.deniedModels)) this.reconnectAll();
    });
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
      const observer: Observer = (changed) => void (changed === session && setTimeout(resolve));
      this.#observers.add(observer);
      await promise;
      this.#observers.delete(observer);
    }
  }

  /** With no harness, it follows the default. */
  create(harness?: HarnessId): Promise<Session> {
    return this.createFrom({ project: this.#services.project, harness, threads: {} });
  }

  createFrom(record: SessionRecord, id: string = crypto.randomUUID()): Promise<Session> {
    this.#services.records.putOrReport("session", id, "", record);
    return this.#load(id);
  }

  /** @throws {DockError} `sessionNotFound` for an id that is not one of this project's sessions. */
  async open(id: string): Promise<Session> {
    const known = this.#loading.has(id) ? id : (await this.#services.stored.find(id))?.id;
    if (!known) throw dockError("sessionNotFound", id);
    return await this.#load(known);
  }

  openTab(session: Session): void {
    const { id, title, worktree } = session.view.info;
    this.tabs.add({ id, title, activity: session.activity, unread: false, ...worktree && { branch: worktree.branch } });
  }

  /** Moves the pages that show one session on to another. The old tab stays while its delegates work, or if asked. */
  async replace(session: Session, successor: Session, { keepsTab = false } = {}): Promise<void> {
    const { attended } = this.#services;
    successor.selection.followOn(session.selection);
    if (attended) this.openTab(successor);
    session.log.append({ type: "replaced", sessionId: successor.id });
    if (attended && !keepsTab && session.activity === "idle") await this.close(session.id);
  }

  async close(id: string): Promise<void> {
    this.tabs.remove(id);
    await this.#unload(id);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#loading.keys()].map((id) => this.#unload(id)));
  }

  /** For a change that only a new process takes. */
  reconnectAll(): void {
    for (const { life } of this.all()) life.dispatch({ type: "due", due: "restart" });
  }

  #load(id: string): Promise<Session> {
    const loading = this.#loading.get(id) ?? this.#read(id);
    this.#loading.set(id, loading);
    loading.catch(() => this.#loading.delete(id));
    return loading;
  }

  async #read(id: string): Promise<Session> {
    const { stored, records, project } = this.#services;
    await this.#closing.get(id);
    const record = (await stored.find(id))?.record ?? { project, threads: {} };
    // One from a terminal, or from a project that was renamed, has no record here yet.
    const known = records.get("session", id, "");
    if (JSON.stringify(known) !== JSON.stringify(record)) records.putOrReport("session", id, "", record);
    const session: Session = new Session(this.#services, id, record, {
      changed: (event) => this.#changed(id, event),
      runInHost: (message) => this.#clear(session, message),
    });
    await session.load();
    session.extensions.push(...this.#extend(session));
    await Promise.all(session.extensions.map((each) => each.opened?.()));
    this.#loaded.set(id, session);
    this.#changed(id);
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

  /** Done here rather than by the harness, which would go on under another id in the middle of a connection. */
  async #clear(session: Session, message: Message): Promise<boolean> {
    const command = message.author === "user" && CLEAR_COMMAND.exec(message.text);
    if (!command) return false;
    // As in the terminal, a name is for the conversation that is left.
    if (command.groups?.name && session.memory.hasBegun) await session.rename(oneLine(command.groups.name));
    const successor = await this.createFrom(successorOf(session));
    const edited = session.outbox.takeEdited();
    successor.selection.followOn(session.selection);
    successor.bypass.isWanted = session.bypass.isWanted;
    for (const queued of session.outbox.queue) {
      await successor.turns.accept(queued);
      session.outbox.changeQueued(queued.id);
    }
    if (edited) successor.outbox.putBeforeDraft(edited);
    session.life.dispatch({ type: "given_up", message, end: { outcome: "completed" } });
    await this.replace(session, successor, { keepsTab: backgroundJobs(session.view.info.jobs).length > 0 });
    return true;
  }

  #changed(id: string, event?: SessionEvent): void {
    const session = this.#loaded.get(id);
    if (!session) return;
    if (event?.type !== "delta") {
      const { activity, view } = session;
      const labels = backgroundJobs(view.info.jobs).map(({ label }) => label);
      const jobs = labels.length > 0 ? labels : undefined;
      this.tabs.update(id, {
        title: view.info.title,
        activity,
        jobs,
        ...event?.type === "turn_ended" && { unread: true },
      });
    }
    for (const observer of this.#observers) observer(session, event);
  }

  #settingsChanged(previous: Settings, next: Settings): void {
    const classes = classifyChange(previous, next);
    if (classes.has("reconnect")) {
      this.#services.catalogs.expire();
      this.reconnectAll();
    }
    for (const { life, memory, selection, fanOut } of this.all()) {
      if (classes.has("live")) {
        life.restartIdleTimer();
        // An agent that has gone says so in its events.
        Promise.resolve(life.agent?.applySubagentSettings?.()).catch(() => {}).then(() => fanOut.review());
      }
      const takesNewMode = previous.permissionMode !== next.permissionMode && !memory.hasBegun;
      if (classes.has("newSessions") && selection.followsDefault || takesNewMode) {
        // An agent that was started ahead of the first prompt has the old default.
        life.dispatch({ type: "due", due: "release" });
        selection.publish();
      }
    }
  }
}
