import type { SDKAPIRetryMessage, SDKMessage, SDKResultMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Delegation } from "../../protocol/delegation.ts";
import type { JobOutput } from "../../protocol/jobs.ts";
import type { CatalogReport } from "../../protocol/models.ts";
import type { AlwaysRule } from "../../protocol/permissions.ts";
import { dockError, type Problem, problem } from "../../protocol/problem.ts";
import type { RewindPreview } from "../../protocol/session_commands.ts";
import { EventStream } from "../event_stream.ts";
import type {
  Agent,
  AgentEvent,
  Message,
  NextRequest,
  OpenOptions,
  Selection,
  SelectionPatch,
  Work,
} from "../harness.ts";
import { type Program, signedOut } from "../process/program.ts";
import { Supervisor } from "../process/supervisor.ts";
import { answerRequests } from "./agent_requests.ts";
import { AgentSelection } from "./agent_selection.ts";
import { catalogReport, type ClaudeCli, startClaude } from "./claude_cli.ts";
import { offeredCommands } from "./commands.ts";
import { hostToolServer } from "./host_tools.ts";
import { LiveRights } from "./live_rights.ts";
import { planOf } from "./plan_limits.ts";
import { type Requester, withRequestGate } from "./request_hooks.ts";
import { RequestMeter } from "./request_meter.ts";
import { inSession, rethrowInSession } from "./session_problems.ts";
import { SideWork, withSideWork } from "./side_work.ts";
import { spawnOptions } from "./spawn_options.ts";
import { mcpServersOf, rateLimitOf, refusalOf, retryProblem, totalsOf, turnEndOf } from "./status_messages.ts";
import { canForce, FORCE_SINCE_VERSION, isForced } from "./subagent_env.ts";
import { SubagentSteering } from "./subagent_steering.ts";
import { SubagentTasks } from "./subagent_tasks.ts";
import { SubagentTracker } from "./subagent_tracker.ts";
import { MessageMapper } from "./transcript/message_mapper.ts";
import { setAsideUnstarted } from "./transcript/store_paths.ts";
import { userMessage } from "./user_message.ts";

/** Messages that the SDK's types leave out. */
type UntypedMessage =
  & { type: "system" }
  & (
    | { subtype: "session_title_changed"; title: string }
    | { subtype: "model_fallback"; original_model: string; fallback_model: string }
  );

const MCP_POLL_MS = 1000;

/** A live Claude Code, for a session or a child: it turns the CLI's messages into events, and calls into requests. */
export class ClaudeAgent implements Agent {
  readonly events = new EventStream();
  readonly holdsTools = true;
  readonly catalog: CatalogReport;
  readonly #options: OpenOptions;
  readonly #supervisor: Supervisor;
  readonly #cli: ClaudeCli;
  readonly #signedOut: Problem;
  readonly #selection: AgentSelection;
  readonly #rights: LiveRights;
  readonly #steering: SubagentSteering;
  readonly #subagents: SubagentTracker;
  readonly #tasks: SubagentTasks;
  readonly #place: OpenOptions["place"];
  readonly #side: SideWork;
  readonly #mapper = new MessageMapper();
  readonly #meter = new RequestMeter();
  /** The message whose turn has not ended yet. */
  #sent?: Message;
  /** What the turn under way began on. */
  #turnLevel?: Selection["thinkingLevel"];
  #isStopping = false;
  #isBusy = false;
  #backgroundTasks = 0;
  #work: Work = "none";

  /** @throws {DockError} If the CLI is missing, does not start, or would not run the model that was chosen. */
  static open(program: Program, options: OpenOptions): Promise<ClaudeAgent> {
    const { place, role, resume, choice } = options;
    const supervisor = new Supervisor(program, place, options.signal);
    const nativeId = resume?.nativeId ?? options.newId ?? crypto.randomUUID();
    const opening = supervisor.startUp(async () => {
      if (role === "session" && !resume) setAsideUnstarted(place, nativeId);
      const { over } = supervisor;
      const answers = answerRequests(options, () => ({ steering: agent.#steering, subagents: agent.#subagents }), over);
      const requester: Requester = {
        describe: (agentId) => agent.#nextRequest(agentId),
        stopSubagent: (agentId) => agent.stopSubagent({ agentId }),
      };
      const cli = await startClaude(supervisor, {
        ...spawnOptions(options, nativeId),
        ...answers,
        hooks: withSideWork(withRequestGate(answers.hooks!, options, requester, over), options, () => agent.#side),
        mcpServers: { ...options.mcpServers, ...await hostToolServer(options.tools) },
      }, options.gate?.isMetered);
      const agent: ClaudeAgent = new ClaudeAgent(nativeId, options, supervisor, cli, signedOut(program, place).problem);
      // A session stays open, and lists its models, until the user has signed in.
      if (role === "child" && !agent.catalog.signedIn) throw signedOut(program, place);
      await agent.#selection.start(choice, resume?.ranOn);
      await agent.#steering.apply();
      if (options.folders?.().length) await agent.#rights.apply();
      await agent.#checkDeniedModels();
      void agent.#read();
      agent.#reportMcpServers();
      return agent;
    });
    return role === "session" ? opening.catch(rethrowInSession) : opening;
  }

  private constructor(
    readonly nativeId: string,
    options: OpenOptions,
    supervisor: Supervisor,
    cli: ClaudeCli,
    signedOut: Problem,
  ) {
    this.#options = options;
    this.#supervisor = supervisor;
    this.#cli = cli;
    this.catalog = catalogReport(cli.start);
    this.#signedOut = options.role === "session" && this.catalog.signedIn ? problem("unauthorized") : signedOut;
    this.#place = options.place;
    this.#side = new SideWork(cli, options, (event) => {
      this.events.emit(event);
      if (event.type === "job") this.#reportWork();
    });
    this.#selection = new AgentSelection(cli, this.catalog.models);
    this.#rights = new LiveRights(cli, options);
    this.#steering = new SubagentSteering(options, cli, this.catalog);
    this.#subagents = new SubagentTracker({
      steering: this.#steering,
      place: options.place,
      models: this.catalog.models,
      earlier: options.subagents.earlier,
      hasTranscripts: options.role === "session",
      parentModelId: () => this.selection.modelId,
      emit: (event) => {
        this.events.emit(event);
        if (event.type === "delegation") this.#reportWork();
      },
    });
    this.#tasks = new SubagentTasks(this.#subagents);
  }

  /** Claude Code's own process, which is not the one that we started where that is a wrapper. */
  get pid(): number | undefined {
    return this.#cli.start.pid;
  }

  get selection(): Selection {
    return this.#selection.current;
  }

  async prepare(): Promise<void> {
    const settings = this.#options.subagents.settings?.();
    const { cliVersion } = this.catalog;
    if (settings && isForced(settings) && !canForce(cliVersion)) {
      throw dockError("cliTooOldToForce", cliVersion!, FORCE_SINCE_VERSION);
    }
    const [selection] = await this.#request(Promise.all([this.#selection.verify(), this.#steering.apply()]));
    this.#reportSelection(selection);
  }

  send(message: Message): void {
    this.#sent = message;
    this.#isStopping = false;
    this.#side.sending(message);
    this.#cli.send(userMessage(message, this.#place));
  }

  steer(message: Message): Promise<void> {
    return Promise.resolve(this.#side.steer(message));
  }

  jobOutput(jobId: string): Promise<JobOutput> {
    return this.#request(this.#side.output(jobId));
  }

  stopJob(jobId: string): Promise<void> {
    return this.#request(this.#side.stop(jobId));
  }

  async interrupt(): Promise<void> {
    this.#isStopping = true;
    await this.#request(this.#side.interrupt());
  }

  select(patch: SelectionPatch): Promise<Selection | "restart"> {
    return this.#request(this.#selection.select(patch));
  }

  async denyRules(): Promise<string[]> {
    return (await this.#request(this.#cli.settings())).effective.permissions?.deny ?? [];
  }

  grants(): Promise<string[]> {
    return this.#request(this.#rights.grants());
  }

  async revoke(rule: AlwaysRule): Promise<void> {
    if (await this.#request(this.#rights.revoke(rule))) this.events.emit({ type: "stale" });
  }

  applyFolders(): Promise<void> {
    return this.#request(this.#rights.apply());
  }

  async memoryFiles(): Promise<string[]> {
    return (await this.#request(this.#cli.query.getContextUsage({ detail: "summary" }))).memoryFiles.map(({ path }) =>
      path
    );
  }

  async stopSubagent({ agentId }: Pick<Delegation, "agentId">): Promise<void> {
    if (agentId) await this.#request(this.#cli.query.stopTask(agentId));
  }

  applySubagentSettings(): Promise<void> {
    return this.#request(this.#steering.apply());
  }

  async reconnectMcp(name: string): Promise<void> {
    await this.#cli.query.reconnectMcpServer(name).finally(() => this.#reportMcpServers());
  }

  async rewindFiles(promptId: string, options: { dryRun: boolean }): Promise<RewindPreview & { error?: string }> {
    const { canRewind, error, filesChanged = [], insertions = 0, deletions = 0 } = await this.#cli.query.rewindFiles(
      promptId,
      options,
    );
    return { canRewindFiles: canRewind, files: filesChanged, insertions, deletions, error };
  }

  async close(): Promise<void> {
    // A turn that waits for an approval would take the closing for a denial, and call the model again.
    if (this.#isBusy) this.#side.interrupt().catch(() => {});
    await this.#supervisor.close();
  }

  /** The CLI drops our list where an administrator has managed settings of their own. */
  async #checkDeniedModels(): Promise<void> {
    const denied = this.#options.gate?.deniedModels() ?? [];
    if (denied.length === 0) return;
    const { deniedModels = [] } = (await this.#cli.settings()).effective;
    const dropped = denied.filter((model) => !deniedModels.includes(model));
    if (dropped.length === 0) return;
    const warning = problem("barredNotEnforced", dropped.join(", "));
    this.events.emit({
      type: "item",
      item: { kind: "notice", id: warning.code, severity: "warning", problem: warning },
    });
  }

  #nextRequest(agentId: string | undefined): NextRequest {
    if (!agentId) return { modelId: this.selection.modelId };
    const { id: delegationId = agentId, modelId } = this.#subagents.recordOf(agentId) ?? {};
    return { delegationId, modelId };
  }

  #request<Result>(work: Promise<Result>): Promise<Result> {
    const guarded = this.#supervisor.guard(work);
    return this.#options.role === "session" ? guarded.catch(rethrowInSession) : guarded;
  }

  #worded(problem: Problem | undefined): Problem | undefined {
    return problem && this.#options.role === "session" ? inSession(problem) : problem;
  }

  #emit(events: AgentEvent[]): void {
    for (const event of events) this.events.emit(event);
  }

  async #read(): Promise<void> {
    const supervisor = this.#supervisor;
    const follow = async (): Promise<never> => {
      for await (const message of this.#cli.query) {
        if (supervisor.over.aborted) break;
        // A message of a shape that a newer CLI brings must not end the session.
        await this.#handle(message).catch((error) =>
          console.error(`Skipped a "${message.type}" message from Claude Code:`, error)
        );
      }
      throw new Error("Its output ended");
    };
    await supervisor.guard(follow()).catch((error) => error.problem && supervisor.fail(error.problem));
    const cause = await supervisor.gone;
    // A session shows what its transcript holds. A child's half reply is all that its parent will get.
    if (this.#options.role === "session") this.#emit(this.#mapper.endTurn());
    this.#subagents.cutOff();
    this.events.emit({ type: "closed", problem: this.#worded(cause) });
  }

  async #handle(message: SDKMessage | UntypedMessage): Promise<void> {
    this.#side.receive(message as SDKMessage);
    if ("parent_tool_use_id" in message && message.parent_tool_use_id) {
      if (message.type !== "assistant" && message.type !== "user") return;
      this.#subagents.message(message);
      const record = message.type === "assistant" && this.#subagents.recordOf(message.agent_id);
      if (record) {
        const { id: delegationId, modelId, thinkingLevel } = record;
        this.#emit(this.#meter.reply(message, { delegationId, modelId, thinkingLevel }));
      }
      return;
    }
    this.#emit(this.#mapper.map(message));
    const asker = { modelId: this.selection.modelId, thinkingLevel: this.#turnLevel };
    switch (message.type) {
      case "result":
        return await this.#endTurn(message);
      case "rate_limit_event":
        this.events.emit(planOf(message.rate_limit_info));
        return this.events.emit({ type: "status", status: { rateLimit: rateLimitOf(message.rate_limit_info) } });
      case "assistant":
        return this.#emit(this.#meter.reply(message, asker));
      case "stream_event":
        return this.#emit(this.#meter.streamed(message, asker));
      case "system":
        return this.#handleSystem(message);
    }
  }

  #handleSystem(message: Extract<SDKMessage | UntypedMessage, { type: "system" }>): void {
    switch (message.subtype) {
      case "init":
      case "status":
        if (message.subtype === "init") {
          this.#turnLevel = this.selection.thinkingLevel;
          this.events.emit({ type: "turn_started" });
        }
        if (!message.permissionMode) return;
        return void this.#selection.modeReported(message.permissionMode).then(
          (now) => this.#reportSelection(now),
          () => {},
        );
      case "commands_changed":
        return this.events.emit({ type: "catalog", catalog: { commands: offeredCommands(message.commands) } });
      case "session_title_changed":
        return this.events.emit({ type: "status", status: { title: message.title } });
      case "model_fallback":
        // This process would stay on the other model for good, and deny it; a new one tries the session's own again.
        this.events.emit({ type: "stale" });
        return this.events.emit({ type: "model_switched", from: message.original_model, to: message.fallback_model });
      case "model_refusal_fallback":
        // A subagent's is in its record.
        if ("scope" in message && message.scope === "local") return;
        return this.events.emit({ type: "model_switched", from: message.original_model, to: message.fallback_model });
      case "api_retry":
        return this.#retrying(message);
      case "compact_boundary":
        return this.events.emit({ type: "context", tokens: message.compact_metadata.post_tokens ?? 0 });
      case "task_started":
        return this.#tasks.started(message, { modelId: this.selection.modelId, promptId: this.#sent?.id });
      case "task_progress":
        return this.#tasks.progressed(message);
      case "task_notification":
        return this.#tasks.ended(message);
      case "background_tasks_changed":
        this.#backgroundTasks = message.tasks.length;
        return this.#reportWork();
      case "session_state_changed":
        this.#isBusy = message.state !== "idle";
        return this.#reportWork();
    }
  }

  #retrying(message: SDKAPIRetryMessage): void {
    const { error_status, error, usage_limit } = message;
    const retry = this.#options.role === "session"
      ? retryProblem(message)
      : problem("harnessRetrying", "Claude Code", String(error_status ?? error));
    if (error_status === 429 && usage_limit) {
      const rateLimit = rateLimitOf({ status: "rejected", resetsAt: usage_limit.resets_at });
      this.events.emit({ type: "status", status: { rateLimit } });
    }
    this.events.emit({ type: "retrying", problem: retry, refusal: refusalOf(error_status) });
  }

  async #endTurn(result: SDKResultMessage): Promise<void> {
    this.#emit([...this.#mapper.endTurn(), { type: "totals", totals: totalsOf(result) }]);
    const sent = this.#sent;
    const stopped = this.#isStopping;
    // A finished subagent can start a turn just before our message arrives; that turn's end is not the message's.
    const isAheadOfMessage = sent && result.origin?.kind === "task-notification" &&
      !result.user_message_uuids?.includes(sent.id) && !stopped;
    if (isAheadOfMessage || !await this.#side.endTurn()) return;
    this.#sent = undefined;
    this.#isStopping = false;

    if (this.#options.role === "session") {
      const wasCommand = sent?.author === "user" && sent.text.trimStart().startsWith("/") && result.num_turns === 0;
      // A model that cannot be put back is refused with the next message.
      const selection = wasCommand ? this.#selection.takeOver() : this.#selection.verify();
      this.#reportSelection(await this.#supervisor.guard(selection).catch(() => undefined));
    }
    const end = turnEndOf(result, { stopped, hasKey: this.catalog.signedIn === true, signedOut: this.#signedOut });
    this.events.emit({ type: "turn_ended", ...end, problem: this.#worded(end.problem) });
    this.#reportMcpServers();
  }

  #reportSelection(selection: Selection | undefined): void {
    if (selection) this.events.emit({ type: "selection", selection });
  }

  #reportWork(): void {
    const hasTasks = this.#backgroundTasks > 0;
    const isActive = this.#subagents.isBusy || this.#isBusy && hasTasks;
    const holdsMore = hasTasks || this.#side.awaitsWakeUp;
    const work = isActive ? "active" : this.#isBusy ? "finishing" : holdsMore ? "background" : "none";
    if (work !== this.#work) this.events.emit({ type: "work", work: this.#work = work });
  }

  #reportMcpServers(): void {
    if (this.#options.role === "child" || this.#supervisor.over.aborted) return;
    this.#cli.query.mcpServerStatus().then((servers) => {
      this.events.emit({ type: "status", status: { mcpServers: mcpServersOf(servers) } });
      if (servers.some(({ status }) => status === "pending")) setTimeout(() => this.#reportMcpServers(), MCP_POLL_MS);
    }, () => {});
  }
}
