import type { ClaudeConnection } from "../harnesses/claude/claude_connection.ts";
import { canForce, FORCE_SINCE_VERSION, isForced } from "../harnesses/claude/subagent_env.ts";
import type { Host } from "../host.ts";
import { dockError, type Problem, toProblem } from "../protocol/problem.ts";
import type { Session } from "./session.ts";

/** Thrown where the user declines to trust the folder, which is no failure. */
export class TrustDeclined extends Error {}

/** When a session has a CLI process: from the first need of one until it has been idle for long, and never two. */
export class CliLink {
  readonly #host: Host;
  readonly #session: Session;
  readonly #closing = new AbortController();
  #connection?: ClaudeConnection;
  #opening?: Promise<ClaudeConnection>;
  #releasing?: Promise<void>;
  #startedOn?: string;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
  }

  get connection(): ClaudeConnection | undefined {
    return this.#connection;
  }

  get #isIdle(): boolean {
    return !!this.#connection && !this.#opening && !this.#session.view.info.running && !this.#connection.isInUse;
  }

  get isChanging(): boolean {
    return this.#opening !== undefined || this.#releasing !== undefined;
  }

  /** The connection, if there is one once a start under way has ended. */
  async settled(): Promise<ClaudeConnection | undefined> {
    await this.#opening?.catch(() => {});
    return this.#connection;
  }

  /**
   * A connection that is safe to write with and that knows the whole conversation.
   * @throws {DockError | TrustDeclined}
   */
  async ready(signal?: AbortSignal): Promise<ClaudeConnection> {
    const { conversation, selection } = this.#session;
    this.#host.settings.requireReadable();
    await this.#requireTrust(signal);
    await this.#releasing;
    await this.settled();
    await conversation.requireWritable();
    if (!this.#connection?.isInUse && (await conversation.catchUp() || this.#session.view.info.reconnectPending)) {
      await this.release();
    }
    while (true) {
      const connection = await this.#connect();
      const { cliVersion } = this.#host.catalog.current;
      if (isForced(this.#host.settings.values) && !canForce(cliVersion)) {
        throw dockError("cliTooOldToForce", cliVersion!, FORCE_SINCE_VERSION);
      }
      await connection.applySubagentSettings();
      // The default may have changed since this CLI was started.
      if (!selection.followsDefault || this.#startedOn === selection.model) return connection;
      await this.release();
    }
  }

  /** Takes in what an idle session has done in a terminal, and gives up a CLI that knows nothing of it. */
  async catchUp(): Promise<void> {
    if (this.#session.activity === "idle" && await this.#session.conversation.catchUp()) await this.release();
  }

  /** Starts the CLI ahead of a prompt, where that needs no question. Any trouble shows when a prompt is sent. */
  async warm(): Promise<void> {
    const { openTrustQuestion } = await import("../harnesses/claude/trust.ts");
    if (this.#connection || this.#session.view.info.running || openTrustQuestion(this.#host)) return;
    await this.ready().catch(() => {});
  }

  /** Restarts the CLI as soon as nothing runs in it. */
  requestReconnect(): void {
    if (this.#connection || this.#opening) this.#session.updateInfo({ reconnectPending: true });
    this.activityChanged();
  }

  activityChanged(): void {
    clearTimeout(this.#idleTimer);
    if (!this.#isIdle) return;
    const session = this.#session;
    const restarts = session.view.info.reconnectPending;
    // In order with the commands, so that none of them has its CLI ended under it.
    const giveUp = async (): Promise<void> => {
      if (!this.#isIdle) return;
      await this.release();
      if (restarts) this.#connect().catch((error) => session.updateInfo({ problem: toProblem(error) }));
    };
    const delayMs = restarts ? 0 : this.#host.settings.values.idleSeconds * 1000;
    this.#idleTimer = setTimeout(() => session.inOrder(giveUp), delayMs);
  }

  /** Ends the CLI. The next prompt starts another. */
  async release(): Promise<void> {
    const connection = await this.settled();
    if (connection) this.#releasing = connection.close().finally(() => this.#releasing = undefined);
    await this.#releasing;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.release();
  }

  async #requireTrust(signal?: AbortSignal): Promise<void> {
    if (!this.#host.attended || this.#connection) return;
    const { openTrustQuestion, rememberTrust } = await import("../harnesses/claude/trust.ts");
    const question = openTrustQuestion(this.#host);
    if (!question) return;
    if ((await this.#session.ask(question, { signal })).decision !== "allow") throw new TrustDeclined();
    rememberTrust(this.#host);
  }

  async #connect(): Promise<ClaudeConnection> {
    await this.#releasing;
    if (this.#connection && !this.#opening) return this.#connection;
    return await (this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
      this.#session.updateInfo({ connection: this.#connection ? "connected" : "none" });
      this.activityChanged();
    }));
  }

  async #open(): Promise<ClaudeConnection> {
    const session = this.#session;
    session.updateInfo({ connection: "connecting", reconnectPending: false });
    const { ClaudeConnection } = await import("../harnesses/claude/claude_connection.ts");
    const { chosenLevel: level, permissionMode, leaf } = session.memory.values;
    const resume = session.conversation.path !== undefined;
    if (!resume) session.conversation.setAsideUnstarted();
    const model = this.#startedOn = session.selection.model;
    const choice = { resume, leaf, model, level, permissionMode };
    const connection = await ClaudeConnection.open(this.#host, session, choice, this.#closing.signal);

    const unclaim = session.conversation.claim(connection.pid!);
    connection.gone.addEventListener("abort", () => {
      unclaim();
      if (this.#connection === connection) this.#lost(connection.gone.reason);
    });
    try {
      if (resume) await session.selection.restore(connection);
      await connection.applySubagentSettings();
      this.#connection = connection;
      await session.selection.readBack(connection);
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  #lost(crash: Problem | null): void {
    this.#connection = undefined;
    clearTimeout(this.#idleTimer);
    this.#session.updateInfo({ connection: "none", reconnectPending: false, mcpServers: [] });
    if (crash) void this.#session.turns.crashed(crash);
    this.#session.activityChanged();
  }
}
