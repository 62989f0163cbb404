import { DockError } from "../../host/protocol/problem.ts";
import { reduce } from "../../host/protocol/reducer.ts";
import type { SessionEvent, SessionView } from "../../host/protocol/session.ts";
import type { Position } from "../../host/protocol/session_commands.ts";
import type { CommandArgs, CommandName, CommandResult, HostMessage, HostState } from "../../host/protocol/wire.ts";
import { until } from "./scratch.ts";

/** One session as a client sees it. */
export class TestSession {
  view!: SessionView;
  readonly events: SessionEvent[] = [];

  constructor(readonly client: TestClient, readonly id: string) {}

  /** Calls a command that takes this session's id. */
  call<Name extends CommandName>(name: Name, args: object = {}) {
    return this.client.call(name, { sessionId: this.id, ...args } as CommandArgs<Name>);
  }

  /** Sends a prompt and returns its id, without waiting for the turn. */
  async send(text: string) {
    const id = crypto.randomUUID();
    await this.call("session.send", { prompt: { id, text, attachments: [] } });
    return id;
  }

  /** Sends a prompt and returns how its turn ended. */
  async turn(text: string) {
    const id = await this.send(text);
    const ended = await until(() => {
      const sentAt = this.events.findIndex((event) => event.type === "item" && event.item.id === id);
      return sentAt < 0 ? undefined : this.events.slice(sentAt).find((event) => event.type === "turn_ended");
    }, `the turn "${text}" to end`);
    return ended.outcome;
  }

  /** Waits until neither the session nor a delegate has work left. */
  idle() {
    return until(() =>
      this.client.state.tabs.find(({ id }) => id === this.id)?.activity === "idle" && !this.view.info.running
    );
  }

  approval() {
    return until(() => this.view.approvals[0], "an approval");
  }
}

/** Speaks the host's protocol over a real socket. A failed call rejects with a `DockError`. */
export class TestClient {
  state!: HostState;
  readonly messages: HostMessage[] = [];
  readonly #sessions = new Map<string, TestSession>();
  readonly #pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  readonly #closed: Promise<unknown>;
  #lastId = 0;

  private constructor(readonly socket: WebSocket) {
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#closed = new Promise((resolve) => socket.onclose = resolve).then(() => {
      for (const call of this.#pending.values()) call.reject(new Error("The socket closed"));
    });
  }

  static async connect(url: string) {
    const client = new TestClient(new WebSocket(url));
    await until(() => client.state, "the host's hello");
    return client;
  }

  /** A command that is sent again carries the `key` that it had. */
  call<Name extends CommandName>(command: Name, args: CommandArgs<Name>, key?: string): Promise<CommandResult<Name>> {
    return new Promise((resolve, reject) => this.#send({ command, args, key }, resolve, reject));
  }

  /** Opens a stored session or, with no id, a new one. */
  async session(id?: string) {
    const session = new TestSession(this, id ?? (await this.call("session.create", {})).sessionId);
    const askedAt = this.messages.length;
    // Registered within the reply's own callback, so that no event can slip past.
    return await new Promise<TestSession>((resolve, reject) => {
      this.#send(
        { command: "session.open", args: { sessionId: session.id } },
        ({ view, position }: { view: SessionView; position: Position }) => {
          // An event can overtake the reply, as a page also allows for.
          const early = this.messages.slice(askedAt).flatMap((each) =>
            each.type === "event" && each.sessionId === session.id && each.seq > position.seq ? [each.event] : []
          );
          session.events.push(...early);
          session.view = early.reduce(reduce, view);
          this.#sessions.set(session.id, session);
          resolve(session);
        },
        reject,
      );
    });
  }

  async close() {
    this.socket.close();
    await this.#closed;
  }

  #send(message: object, resolve: (result: never) => void, reject: (error: Error) => void) {
    const id = ++this.#lastId;
    this.#pending.set(id, { resolve, reject });
    this.socket.send(JSON.stringify({ id, ...message }));
  }

  #receive(message: HostMessage) {
    this.messages.push(message);
    if (message.type === "hello") this.state = message.state;
    if (message.type === "state") this.state = { ...this.state, ...message.patch };
    if (message.type === "reply") this.#pending.get(message.id)?.resolve(message.result as never);
    if (message.type === "failure") this.#pending.get(message.id!)?.reject(new DockError(message.problem));
    if ("id" in message) this.#pending.delete(message.id!);
    if (message.type !== "event") return;
    const session = this.#sessions.get(message.sessionId);
    if (!session) return;
    session.events.push(message.event);
    session.view = reduce(session.view, message.event);
  }
}
