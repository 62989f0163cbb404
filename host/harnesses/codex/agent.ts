import type { Delegation } from "../../protocol/delegation.ts";
import type { JobOutput } from "../../protocol/jobs.ts";
import type { CatalogReport, Level, PermissionMode } from "../../protocol/models.ts";
import type { AlwaysRule } from "../../protocol/permissions.ts";
import { dockError, type Problem, problem, toProblem } from "../../protocol/problem.ts";
import type { McpServerState } from "../../protocol/session.ts";
import { EventStream } from "../event_stream.ts";
import type { Agent, Message, OpenOptions, Selection, SelectionPatch, TurnEnd, Work } from "../harness.ts";
import { JobList } from "../job_list.ts";
import type { Program } from "../process/program.ts";
import { HOST_SERVER } from "../run_tool.ts";
import type { AppServer } from "./app_server.ts";
import { answerers, type Asker } from "./approvals.ts";
import { commandsWith, listSkills, type Setup } from "./catalog.ts";
import { typedCommand } from "./commands.ts";
import { failureOf, rateLimitOf, refusalOf } from "./failures.ts";
import type {
  AsyncUserInputQuestion,
  McpServerStatusUpdatedNotification,
  ThreadStartResponse,
  Turn,
  TurnStartParams,
  UserInput,
} from "./generated.ts";
import { inert, toInput } from "./input.ts";
import type { LaunchGate } from "./launch_gate.ts";
import { mentionedFiles } from "./mentions.ts";
import type { Notification } from "./methods.ts";
import { thinkingLevelOf } from "./models.ts";
import { writeNote } from "./notes.ts";
import { RequestMeter } from "./request_meter.ts";
import { isSealed, turnRights } from "./sandbox.ts";
import { Subagents } from "./subagents.ts";
import { ThreadView } from "./thread_view.ts";

interface Choice {
  modelId: string;
  level?: Level;
  /** The level that a resumed thread ran on, which holds until a model or a level is chosen. */
  keptLevel?: Level;
  permissionMode: PermissionMode;
}

interface Parts {
  program: Program;
  options: OpenOptions;
  server: AppServer;
  setup: Setup;
  gate: LaunchGate;

  started: Pick<ThreadStartResponse, "thread" | "model" | "reasoningEffort" | "instructionSources">;
  choice: Choice;
  holdsTools: boolean;
}

interface RunningTurn {
  /** Codex's id for it, once it has begun there; nothing if it ends before. */
  id: PromiseWithResolvers<string | undefined>;
  hasBegun?: boolean;
  /** The ids of the messages that it was offered. */
  steering: Set<string>;
  /** Aborts when it is stopped or ends. */
  over: AbortController;
}

const MCP_STATUS = { starting: "pending", ready: "connected", failed: "failed", cancelled: "disabled" } as const;

/** One thread of a `codex app-server`. A choice is kept here and named on each turn, since Codex resets none. */
export class CodexAgent implements Agent {
  readonly nativeId: string;
  readonly holdsTools: boolean;
  readonly catalog: CatalogReport;
  readonly selection: Selection;
  readonly events = new EventStream();
  readonly #parts: Parts;
  readonly #view: ThreadView;
  readonly #jobs = new JobList((event) => this.events.emit(event));
  readonly #meter: RequestMeter;
  readonly #subagents: Subagents;
  readonly #mcpServers = new Map<string, McpServerState>();
  readonly #grants = new Set<string>();
  readonly #closed: Promise<void>;

  #choice: Choice;
  /** Whether the thread holds an effort, which naming none would leave in force. */
  #holdsEffort: boolean;
  #turn?: RunningTurn;
  #work: Work = "none";

  constructor(parts: Parts) {
    const { program, options, server, gate, started: { thread, model, reasoningEffort } } = this.#parts = parts;
    const emit = this.events.emit.bind(this.events);
    this.nativeId = thread.id;
    this.holdsTools = parts.holdsTools;
    this.catalog = parts.setup.report;
    this.#choice = parts.choice;
    this.#holdsEffort = !!reasoningEffort;
    this.selection = this.#selection;
    this.#view = new ThreadView(server, thread.id, emit, this.#jobs);
    this.#meter = new RequestMeter(
      thread.id,
      { modelId: model },
      !!options.place.remote,
      (request) => {
        emit({ type: "request", request });
        // Codex tells the context's size only once the reply's tools have run.
        emit({ type: "context" });
      },
    );
    this.#meter.follow(thread.path, { fromItsEnd: true, lastModelId: options.resume && model });
    this.#subagents = new Subagents({
      program,
      options,
      server,
      gate,
      emit,
      jobs: this.#jobs,
      onChange: () => this.#tellWork(),
    });
    this.#closed = server.supervisor.gone.then((why) => this.#finish(why));
    const askerOf = (threadId: string): Asker => this.#askerOf(threadId);

    server.listen({
      receive: (notification) => this.#receive(notification),
      answerers: answerers({
        ...options,
        server,
        askerOf,
        grants: this.#grants,
        permissionMode: () => this.#choice.permissionMode,
      }),
    });
  }

  send(message: Message): void {
    const turn = this.#beginTurn();
    const { supervisor } = this.#parts.server;
    supervisor.guard(this.#start(message)).catch((error) => {
      if (this.#turn === turn && !supervisor.over.aborted) {
        this.#endTurn({ outcome: "failed", problem: toProblem(error) });
      }
    });
  }

  async interrupt(): Promise<void> {
    const turn = this.#turn;
    turn?.over.abort();
    const turnId = await turn?.id.promise;
    // Codex refuses only where the turn has just ended by itself.
    if (turnId) await this.#parts.server.call("turn/interrupt", { threadId: this.nativeId, turnId }).catch(() => {});
  }

  select(
    { model, level, permissionMode = this.#choice.permissionMode }: SelectionPatch,
  ): Promise<Selection | "restart"> {
    const { setup, choice: first } = this.#parts;
    const before = this.#choice;
    const modelId = model === undefined ? before.modelId : setup.models.idOf(model);
    // Taken even where a restart must follow, so that a running turn's requests are decided by the new mode.
    this.#choice = {
      modelId,
      level: level === undefined ? before.level : level ?? undefined,
      keptLevel: level === undefined && modelId === before.modelId ? before.keptLevel : undefined,
      permissionMode,
    };
    return Promise.resolve(isSealed(permissionMode) === isSealed(first.permissionMode) ? this.#selection : "restart");
  }

  async steer(message: Message): Promise<void> {
    const turn = this.#turn;
    const [input, expectedTurnId] = await Promise.all([this.#inputOf(message), turn?.id.promise]);
    if (!turn || !expectedTurnId || turn.over.signal.aborted) return;
    turn.steering.add(message.id);
    const params = { threadId: this.nativeId, expectedTurnId, clientUserMessageId: message.id, input };
    // Codex refuses where the turn has just ended, or is a review or a compaction.
    await this.#parts.server.call("turn/steer", params).catch(() => {
      if (this.#turn === turn) throw dockError("cannotSendNow");
    });
  }

  jobOutput(jobId: string): Promise<JobOutput> {
    return Promise.resolve(this.#jobs.output(jobId));
  }

  async stopJob(jobId: string): Promise<void> {
    await this.#parts.server.supervisor.guard(
      Promise.all([this.#view.stopCommand(jobId), this.#subagents.stopCommand(jobId)]),
    );
  }

  stopSubagent({ id }: Delegation): Promise<void> {
    return this.#parts.server.supervisor.guard(this.#subagents.stop(id));
  }

  /** Before a thread's request: reports every request that has finished, and gives what aborts when its turn ends. */
  async catchUp(threadId: string): Promise<AbortSignal> {
    if (threadId !== this.nativeId) await this.#subagents.whenKnown(threadId);
    if (this.#parts.options.gate?.isMetered()) {
      this.#meter.read();
      await this.#subagents.readMeters();
    }
    return this.#askerOf(threadId).signal;
  }

  denyRules(): Promise<string[]> {
    return Promise.resolve(this.#parts.options.rights.denyRules);
  }

  grants(): Promise<string[]> {
    return Promise.resolve([...this.#grants]);
  }

  /** Codex forgets a grant, and reads its rules again, only as it starts. */
  revoke({ rule }: AlwaysRule): Promise<void> {
    this.#grants.delete(rule);
    return Promise.resolve(this.events.emit({ type: "stale" }));
  }

  memoryFiles(): Promise<string[]> {
    return Promise.resolve(this.#parts.started.instructionSources ?? []);
  }

  async close(): Promise<void> {
    await this.#parts.server.supervisor.close();
    await this.#closed;
  }

  get #effort(): string | undefined {
    const { modelId, level, keptLevel } = this.#choice;
    return this.#parts.setup.models.effort(modelId, level ?? keptLevel);
  }

  get #selection(): Selection {
    const { modelId, permissionMode } = this.#choice;
    const entry = this.#parts.setup.models.entry(modelId);
    return {
      modelId,
      thinkingLevel: thinkingLevelOf(this.#effort),
      entry,
      contextWindow: this.#parts.setup.models.windows.get(modelId),
      permissionMode,
    };
  }

  /** What a turn must say for the choice to hold. */
  #turnSettings(): Omit<TurnStartParams, "input"> {
    const { modelId: model, permissionMode } = this.#choice;
    const effort = this.#effort;
    const summary = this.#parts.setup.config.model_reasoning_summary ?? "auto";
    // Only a whole set of settings can take an effort away.
    const settings = { model, reasoning_effort: null, developer_instructions: null };
    const reset = !effort && this.#holdsEffort && { collaborationMode: { mode: "default" as const, settings } };
    this.#holdsEffort = !!effort;
    this.#meter.ranOn = { modelId: model, thinkingLevel: thinkingLevelOf(effort) };
    return { threadId: this.nativeId, model, effort, summary, ...reset, ...turnRights(permissionMode) };
  }

  async #start(message: Message): Promise<void> {
    const { server, options: { instructions } } = this.#parts;
    const settings = this.#turnSettings();
    const command = typedCommand(message);
    if (command?.name === "compact" || command?.name === "review") {
      if (message.attachments.length > 0) throw dockError("codexCommandTakesNoFiles", command.name);
      return await this.#runCommand(message, command, settings);
    }
    await server.call("turn/start", {
      ...settings,
      clientUserMessageId: message.id,
      input: await this.#inputOf(message),
      // Unlike a thread's instructions, these reach a resumed thread too, and leave the user's own in place.
      ...instructions.length > 0 &&
        { additionalContext: { agent_dock: { kind: "application", value: instructions.join("\n\n") } } },
    });
  }

  async #inputOf(message: Message): Promise<UserInput[]> {
    const { server, options: { place } } = this.#parts;
    const isTyped = message.author === "user" && !place.remote;
    const mentioned = isTyped ? await mentionedFiles(place.cwd, message.text) : [];
    const maySpeakOfSkill = typedCommand(message) || JSON.stringify([message, mentioned]).includes("$");
    return toInput(message, maySpeakOfSkill ? await listSkills(server, { forceReload: true }) : [], mentioned);
  }

  async #runCommand(
    { id, text, context }: Message,
    { name, rest }: { name: string; rest: string },
    settings: Omit<TurnStartParams, "input">,
  ): Promise<void> {
    const { server } = this.#parts;
    const { threadId } = settings;
    await server.call("thread/settings/update", settings);
    if (context) await writeNote(server, threadId, { kind: "context", id, text: context });
    await writeNote(server, threadId, { kind: "command", id, text });
    this.#meter.forgetTurn();
    if (name === "compact") return void await server.call("thread/compact/start", { threadId });
    const target = rest ? { type: "custom" as const, instructions: rest } : { type: "uncommittedChanges" as const };
    await server.call("review/start", { threadId, target });
  }

  #askerOf(threadId: string): Asker {
    const signal = this.#turn?.over.signal ?? this.#parts.server.supervisor.over;
    return this.#subagents.askerOf(threadId) ?? { view: this.#view, signal };
  }

  #receive(notification: Notification): void {
    const { method, params } = notification;
    const threadId = "threadId" in Object(params) ? Object(params).threadId : undefined;
    if (threadId && threadId !== this.nativeId) return this.#subagents.receive(threadId, notification);
    const { program, server } = this.#parts;
    this.#view.receive(notification);
    this.#subagents.noticeSpawn(notification, this.#meter.ranOn);
    switch (method) {
      case "turn/started":
        // A goal that the thread was given makes Codex go on by itself.
        if (!this.#turn) this.events.emit({ type: "turn_started" });
        return Object.assign(this.#turn ?? this.#beginTurn(), { hasBegun: true }).id.resolve(params.turn.id);
      case "turn/completed":
        return void this.#completeTurn(params.turn);
      case "item/started":
        if (params.item.type === "userMessage") this.#noticeSteering(params.item.clientId);
        if (params.item.type === "contextCompaction") this.events.emit({ type: "compacting", isCompacting: true });
        return this.#meter.read();
      case "item/completed":
        if (params.item.type === "contextCompaction") this.events.emit({ type: "compacting", isCompacting: false });
        if (params.item.type === "agentMessage" && params.item.questions) this.#askAside(params.item.questions);
        return this.#tellWork();
      case "thread/tokenUsage/updated": {
        // A resumed thread tells its last figures again.
        if (!this.#turn?.hasBegun) return;
        this.#meter.notified(params);
        this.#meter.read();
        const { last, modelContextWindow: window } = params.tokenUsage;
        if (window) this.#parts.setup.models.windows.set(this.#meter.ranOn.modelId, window);
        return this.events.emit({ type: "context", tokens: last.totalTokens, window: window ?? undefined });
      }
      case "thread/settings/updated":
        return this.#turn && this.#noticeModel(params.threadSettings.model);
      case "model/rerouted":
        return this.#noticeModel(params.toModel);
      case "error": {
        const { error, willRetry } = params;
        const retry = problem("harnessRetrying", program.name, error.additionalDetails || error.message);
        return willRetry
          ? this.events.emit({ type: "retrying", problem: retry, refusal: refusalOf(error) })
          : undefined;
      }
      case "account/rateLimits/updated": {
        const rateLimit = rateLimitOf(params.rateLimits);
        return rateLimit && this.events.emit({ type: "status", status: { rateLimit } });
      }
      case "mcpServer/startupStatus/updated":
        return this.#tellMcpServer(params);
      case "skills/changed":
        return void listSkills(server).then(
          (skills) => this.events.emit({ type: "catalog", catalog: { commands: commandsWith(skills) } }),
          () => {},
        );
    }
  }

  #noticeSteering(messageId: string | null): void {
    if (!messageId || !this.#turn?.steering.delete(messageId)) return;
    // Codex breaks off the reply that it was writing, and keeps nothing of it.
    this.#view.items.dropStreams();
    this.events.emit({ type: "steered", messageId });
  }

  /** Codex says which model the turn has got, which need not be the one that it was given. */
  #noticeModel(to: string): void {
    const { modelId: from } = this.#meter.ranOn;
    if (to === from) return;
    this.#meter.ranOn = { ...this.#meter.ranOn, modelId: to };
    this.events.emit({ type: "model_switched", from, to });
  }

  /** Questions that Codex asks without waiting. They stay in its reply, so one can still answer after the turn. */
  async #askAside(asked: AsyncUserInputQuestion[]): Promise<void> {
    const { options: { role, attended, ask }, server } = this.#parts;
    const turn = this.#turn;
    if (!turn || role === "child" || !attended || asked.length === 0) return;
    const questions = asked.map(({ title, options }) => ({
      question: title,
      header: "",
      options: (options ?? []).map((label) => ({ label, description: "" })),
      multiSelect: false,
    }));
    try {
      const answer = await ask({ kind: "question", questions }, { signal: turn.over.signal });
      if (answer.decision !== "reply") return;
      const id = crypto.randomUUID();
      const text = Object.entries(answer.answers).map(([question, given]) => `${question}\n→ ${given}`).join("\n\n");
      await server.call("turn/steer", {
        threadId: this.nativeId,
        expectedTurnId: (await turn.id.promise)!,
        clientUserMessageId: id,
        input: [{ type: "text", text: inert(text, await listSkills(server)) }],
      });
      this.#view.items.put({ kind: "prompt", id, text, attachments: [] });
    } catch {
      const late = problem("codexAnswerTooLate");
      this.events.emit({
        type: "item",
        item: { kind: "notice", id: crypto.randomUUID(), severity: "warning", problem: late },
      });
    }
  }

  #tellMcpServer({ name, status, error, failureReason }: McpServerStatusUpdatedNotification): void {
    if (name === HOST_SERVER) return;
    this.#mcpServers.set(name, {
      name,
      status: failureReason ? "needs-auth" : MCP_STATUS[status],
      ...error && { error },
    });
    this.events.emit({ type: "status", status: { mcpServers: [...this.#mcpServers.values()] } });
  }

  #tellWork(): void {
    const runsCommands = this.#subagents.runCommands || (!this.#turn && this.#view.runsCommands);
    const work = this.#subagents.areActive ? "active" : runsCommands ? "background" : "none";
    if (work !== this.#work) this.events.emit({ type: "work", work: this.#work = work });
  }

  #beginTurn(): RunningTurn {
    return this.#turn = { id: Promise.withResolvers(), steering: new Set(), over: new AbortController() };
  }

  async #completeTurn(turn: Turn): Promise<void> {
    const { program, options: { place, role }, server } = this.#parts;
    const { status, error } = turn;
    this.#meter.endTurn();
    const cut = await this.#view.endTurn(turn);
    if (cut && role === "session") await writeNote(server, this.nativeId, { ...cut, kind: "cutReply" }).catch(() => {});
    if (status !== "failed") return this.#endTurn({ outcome: status === "completed" ? "completed" : "stopped" });
    this.#endTurn({ outcome: "failed", problem: failureOf(program, place, error), refusal: refusalOf(error) });
  }

  #endTurn(end: TurnEnd): void {
    if (!this.#turn) return;
    this.#turn.over.abort();
    this.#turn.id.resolve(undefined);
    this.#turn = undefined;
    this.#tellWork();
    this.events.emit({ type: "turn_ended", ...end });
  }

  #finish(why: Problem | undefined): void {
    this.#turn?.over.abort();
    this.#turn?.id.resolve(undefined);
    this.#view.close();
    this.#meter.endTurn();
    this.#subagents.close();
    this.events.emit({ type: "closed", problem: why });
  }
}
