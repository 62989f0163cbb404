import type { CanUseTool, EffortLevel, SDKMessage, SDKResultMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Host } from "../../host.ts";
import type { Level, PermissionMode } from "../../protocol/models.ts";
import type { Problem } from "../../protocol/problem.ts";
import type { Prompt } from "../../protocol/prompt.ts";
import type { RewindPreview } from "../../protocol/session_commands.ts";
import type { Session } from "../../sessions/session.ts";
import { agentHook } from "./agent_hook.ts";
import { catalogReport, ClaudeCli, isSignedIn, type Selection, selectionOf } from "./claude_cli.ts";
import { elicit } from "./elicitation.ts";
import { hostToolServer, isHostTool } from "./host_tools.ts";
import { approvalRequest, permissionResult } from "./permissions.ts";
import { type SessionSpawn, spawnOptions } from "./spawn_options.ts";
import { mcpServersOf, rateLimitOf, retryInfo, turnEndOf } from "./status_messages.ts";
import { SubagentSteering } from "./subagent_steering.ts";
import { SubagentTracker } from "./subagent_tracker.ts";
import { contextTokensOf } from "./transcript/entry.ts";
import { MessageMapper } from "./transcript/message_mapper.ts";
import { toContent } from "./transcript/prompt_content.ts";

/** Messages that the SDK's types leave out. */
type UntypedMessage =
  & { type: "system" }
  & ({ subtype: "session_title_changed"; title: string } | { subtype: "model_fallback" });

export type ConnectionChoice = Pick<SessionSpawn, "resume" | "leaf" | "model" | "level" | "permissionMode">;

/** A session's live Claude Code: it turns the CLI's messages into the session's events, and commands into requests. */
export class ClaudeConnection {
  readonly #host: Host;
  readonly #session: Session;
  readonly #steering: SubagentSteering;
  readonly #subagents: SubagentTracker;
  readonly #mapper = new MessageMapper();
  readonly #gone = new AbortController();
  #cli!: ClaudeCli;
  #signedIn = true;
  #promptId?: string;
  #stopping = false;
  #working = false;
  #backgroundTasks = 0;
  /** As counted at the start of the latest reply. */
  #contextTokens?: number;

  private constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
    this.#steering = new SubagentSteering(host, session, host.settings.values);
    this.#subagents = new SubagentTracker(host, session, this.#steering);
  }

  /** @throws {DockError} If the CLI is missing, or does not start. */
  static async open(
    host: Host,
    session: Session,
    choice: ConnectionChoice,
    signal: AbortSignal,
  ): Promise<ClaudeConnection> {
    const connection = new ClaudeConnection(host, session);
    await connection.#start(choice, signal);
    return connection;
  }

  /** Aborts when the CLI has gone. Its reason is the `Problem` where that was a crash. */
  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  get pid(): number | undefined {
    return this.#cli.pid;
  }

  /** Whether a turn or a subagent is running, or a turn is about to start by itself. */
  get isWorking(): boolean {
    return this.#working || this.#subagents.isBusy;
  }

  /** Whether ending the CLI would end something, such as a server that the agent started. */
  get isInUse(): boolean {
    return this.isWorking || this.#backgroundTasks > 0;
  }

  send(prompt: Prompt): void {
    this.#promptId = prompt.id;
    this.#stopping = false;
    const uuid = prompt.id as ReturnType<typeof crypto.randomUUID>;
    this.#cli.send({
      type: "user",
      uuid,
      parent_tool_use_id: null,
      message: { role: "user", content: toContent(prompt) },
    });
  }

  async interrupt(): Promise<void> {
    this.#stopping = true;
    await this.#cli.query.interrupt();
  }

  stopSubagent(agentId: string): Promise<void> {
    return this.#cli.query.stopTask(agentId);
  }

  /** A person's switch: the CLI tries a full id against the API first, and runs its model-switch hooks. */
  switchModel(model: string): Promise<void> {
    return this.#cli.query.setModel(model || undefined);
  }

  /** Puts back what the CLI forgot, with no model call. */
  restoreModel(model: string): Promise<void> {
    return this.#cli.query.applyFlagSettings({ model });
  }

  setLevel(level: Level | undefined): Promise<void> {
    return this.#cli.query.applyFlagSettings({ effortLevel: level as EffortLevel ?? null });
  }

  async setPermissionMode(mode: PermissionMode): Promise<void> {
    await this.#cli.query.setPermissionMode(mode);
  }

  /** What the next request will carry. */
  async selection(): Promise<Selection & { model: string; contextWindow?: number }> {
    const settings = await this.#cli.settings();
    const context = await this.#cli.query.getContextUsage({ detail: "summary" }).catch(() => undefined);

    // Only the context report knows which of its two models `opusplan` stands for in the current mode.
    const applied = { ...settings.applied, ...context && { model: context.model } };
    return {
      ...selectionOf({ ...settings, applied }),
      model: settings.applied.model,
      contextWindow: context?.rawMaxTokens,
    };
  }

  async denyRules(): Promise<string[]> {
    return (await this.#cli.settings()).effective.permissions?.deny ?? [];
  }

  applySubagentSettings(): Promise<void> {
    return this.#steering.apply(this.#cli);
  }

  async reconnectMcp(name: string): Promise<void> {
    await this.#cli.query.reconnectMcpServer(name).finally(() => this.#reportMcpServers());
  }

  async rewindFiles(promptId: string, dryRun: boolean): Promise<RewindPreview & { error?: string }> {
    const { canRewind, error, filesChanged = [], insertions = 0, deletions = 0 } = await this.#cli.query.rewindFiles(
      promptId,
      { dryRun },
    );
    return { canRewindFiles: canRewind, files: filesChanged, insertions, deletions, error };
  }

  async close(): Promise<void> {
    // A turn that waits for an approval would take the closing for a denial, and call the model again.
    if (this.#working) this.#cli.query.interrupt().catch(() => {});
    this.#end();
    await this.#cli.close();
  }

  async #start(choice: ConnectionChoice, signal: AbortSignal): Promise<void> {
    const { project, env, catalog, settings: { values: settings } } = this.#host;
    const { id: sessionId, extensions } = this.#session;
    const systemPromptLines = extensions.flatMap((each) => each.systemPrompt?.() ?? []);
    const ownServer = await hostToolServer(extensions.flatMap((each) => each.tools?.() ?? []));
    this.#cli = await ClaudeCli.spawn(settings.claudePath, {
      ...spawnOptions({
        ...choice,
        sessionId,
        project,
        env,
        settings,
        models: catalog.current.models,
        systemPromptLines,
      }),

      mcpServers: Object.assign({}, ...extensions.map((each) => each.mcpServers?.()), ownServer),
      askWhenAutoModeCannotCheck: this.#host.attended,
      onElicitation: (request, { signal }) =>
        elicit(request, (card) => this.#session.ask(card, { signal: AbortSignal.any([signal, this.gone]) })),
      canUseTool: (...call) => this.#askPermission(...call),
      hooks: agentHook(this.#steering, this.gone),
    });
    const start = await this.#cli.started(signal);
    this.#signedIn = isSignedIn(start);
    catalog.accept(catalogReport(start), choice.model);
    if (start.current_permission_mode) this.#session.selection.modeReported(start.current_permission_mode);
    void this.#read();
    this.#reportMcpServers();
  }

  async #askPermission(...[tool, input, call]: Parameters<CanUseTool>): ReturnType<CanUseTool> {
    // Plan mode asks in spite of the allow rule.
    if (isHostTool(tool)) return { behavior: "allow", updatedInput: input };
    const record = this.#subagents.recordOf(call.agentID);
    const answer = await this.#session.ask(approvalRequest(tool, input, call), {
      delegate: record && { id: record.id, name: record.name },
      signal: AbortSignal.any([call.signal, this.gone]),
    });
    return permissionResult(answer, input, call);
  }

  async #read(): Promise<void> {
    let cause: unknown;
    try {
      for await (const message of this.#cli.query) {
        if (!this.gone.aborted) this.#handleOrSkip(message);
      }
    } catch (error) {
      cause = error;
    }
    await this.#cli.close();
    this.#end(this.#cli.crash(cause));
  }

  /** A message of a shape that a newer CLI brings must not end the session. */
  #handleOrSkip(message: SDKMessage): void {
    try {
      this.#handle(message);
    } catch (error) {
      console.error(`Skipped a "${message.type}" message from Claude Code:`, error);
    }
  }

  #handle(message: SDKMessage | UntypedMessage): void {
    const session = this.#session;
    if ("parent_tool_use_id" in message && message.parent_tool_use_id) {
      if (message.type === "assistant" || message.type === "user") this.#subagents.message(message);
      return;
    }
    for (const event of this.#mapper.map(message)) session.emit(event);

    if (message.type === "result") return this.#endTurn(message);
    if (message.type === "rate_limit_event") {
      return session.updateInfo({ rateLimit: rateLimitOf(message.rate_limit_info) });
    }
    if (message.type === "assistant" && !message.error) {
      this.#contextTokens = contextTokensOf(message.message.usage);
      return session.turns.replied(this.#contextTokens);
    }
    // A gateway may count a request's tokens only at the end of its reply.
    if (message.type === "stream_event" && message.event.type === "message_delta" && this.#contextTokens === 0) {
      return session.turns.replied(contextTokensOf(message.event.usage));
    }
    if (message.type !== "system") return;
    switch (message.subtype) {
      case "init":
        session.turns.started();
        return session.selection.modeReported(message.permissionMode);
      case "status":
        return message.permissionMode && session.selection.modeReported(message.permissionMode);
      case "session_title_changed":
        return session.updateInfo({ title: message.title });
      case "model_fallback":
        // This process would stay on the other model for good; a new one tries the session's own again.
        return session.link.requestReconnect();
      case "api_retry":
        return session.updateInfo(retryInfo(message));
      case "compact_boundary":
        return session.spend.contextChanged({ tokens: message.compact_metadata.post_tokens ?? 0 });
      case "task_started":
        return this.#subagents.started(message);
      case "task_notification":
        return void this.#subagents.ended(message);
      case "background_tasks_changed":
        this.#backgroundTasks = message.tasks.length;
        return session.activityChanged();
      case "session_state_changed":
        this.#working = message.state !== "idle";
        return session.activityChanged();
    }
  }

  #endTurn(result: SDKResultMessage): void {
    for (const event of this.#mapper.endTurn()) this.#session.emit(event);
    const end = turnEndOf(result, { stopped: this.#stopping, signedIn: this.#signedIn });
    // A finished subagent can start a turn just before our prompt arrives; that turn's end is not the prompt's.
    const isAheadOfPrompt = this.#promptId && result.origin?.kind === "task-notification" &&
      !result.user_message_uuids?.includes(this.#promptId) && !this.#stopping;
    if (isAheadOfPrompt) return;
    this.#promptId = undefined;
    this.#stopping = false;
    this.#session.turns.ended(end);
    this.#reportMcpServers();
  }

  #reportMcpServers(): void {
    this.#cli.query.mcpServerStatus().then((servers) => {
      this.#session.updateInfo({ mcpServers: mcpServersOf(servers) });
      const isPending = servers.some(({ status }) => status === "pending");
      if (isPending) setTimeout(() => this.gone.aborted || this.#reportMcpServers(), 1000);
    }, () => {});
  }

  #end(crash?: Problem): void {
    if (this.gone.aborted) return;
    this.#working = false;
    this.#backgroundTasks = 0;
    for (const event of this.#mapper.endTurn()) this.#session.emit(event);
    this.#subagents.cutOff();
    this.#gone.abort(crash ?? null);
  }
}
