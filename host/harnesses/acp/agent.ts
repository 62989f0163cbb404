import {
  type ContentBlock,
  type PromptCapabilities,
  type PromptResponse,
  RequestError,
  type SessionUpdate,
} from "@agentclientprotocol/sdk";
import type { JobOutput } from "../../protocol/jobs.ts";
import { type CatalogReport, type HarnessId, isLevel, type Level, type PermissionMode } from "../../protocol/models.ts";
import type { AlwaysRule } from "../../protocol/permissions.ts";
import { dockError, problem, toProblem } from "../../protocol/problem.ts";
import { findModel } from "../../rules/models.ts";
import { EventStream } from "../event_stream.ts";
import type {
  Agent,
  AgentEvent,
  Message,
  NextRequest,
  OpenOptions,
  Selection,
  SelectionPatch,
  TurnEnd,
} from "../harness.ts";
import { within } from "../process/running_cli.ts";
import type { Connection } from "./connection.ts";
import { accountOf } from "./dropped_turn.ts";
import type { HostTools } from "./host_tools.ts";
import { Meter } from "./meter.ts";
import { Permissions } from "./permissions.ts";
import type { Journal, Profile } from "./profile.ts";
import { toPrompts } from "./prompts.ts";
import type { SessionConfig } from "./session_config.ts";
import { Turn } from "./turn.ts";

/** How long an agent has to end a turn that was stopped. */
const STOP_MILLISECONDS = 5000;
/** The same, before its process is ended. */
const CLOSE_MILLISECONDS = 300;

export interface AgentParts {
  harness: HarnessId;
  connection: Connection;
  profile: Profile;
  options: OpenOptions;
  sessionId: string;
  config: SessionConfig;
  catalog: CatalogReport;
  promptCapabilities: PromptCapabilities;
  hostTools?: HostTools;
  asksToRead?: boolean;
  /** Asks a process of its own. */
  readCatalog(): Promise<CatalogReport>;
}

/** One ACP session in a process of its own. */
export class AcpAgent implements Agent {
  readonly nativeId: string;
  readonly events = new EventStream();
  readonly #parts: AgentParts;
  readonly #permissions: Permissions;
  readonly #journal?: Journal;
  readonly #meter: Meter;
  /** Those that have yet to reach the model. */
  #instructions: string[];
  #chosenLevel?: Level;
  #turn?: Turn;
  #turnEnded: Promise<void> = Promise.resolve();
  /** While this is set, what the agent says of its settings is half of a change that `select` will report whole. */
  #isSelecting = false;

  constructor(parts: AgentParts) {
    const { connection, profile, options, sessionId, config, hostTools } = this.#parts = parts;
    this.nativeId = sessionId;
    this.#permissions = new Permissions(options, profile, { asksToRead: parts.asksToRead, admit: () => this.admit() });
    this.#journal = profile.openJournal?.(options.place, sessionId, options.role);
    this.#meter = new Meter({ ...parts, journal: this.#journal, emit: (event) => this.events.emit(event) });
    this.#instructions = hostTools && profile.readsServerInstructions ? [] : options.instructions;
    connection.listener = {
      onUpdate: (notification) => void (notification.sessionId === sessionId && this.#take(notification.update)),
      onPermission: (request) => this.#permissions.answer(request, this.#turn),
    };
    connection.supervisor.gone.then(async (problem) => {
      await this.#turnEnded;
      this.events.emit({ type: "closed", problem });
    });
    if (!profile.policyOf) this.#permissions.mode = options.rights.permissionMode ?? config.restriction ?? "default";
    if (options.tools.length > 0 && !hostTools) {
      const warning = problem("acpNoHostTools", connection.program.name);
      const id = `no-host-tools-${sessionId}`;
      this.events.emit({ type: "item", item: { kind: "notice", id, severity: "warning", problem: warning } });
    }
  }

  get catalog(): CatalogReport {
    const { catalog, config, connection } = this.#parts;
    return { ...catalog, models: config.models, commands: connection.commands.known };
  }

  get selection(): Selection {
    const { modelId = this.#meter.routedTo, ...selection } = this.#parts.config.selection;
    return { ...selection, modelId, permissionMode: this.#permissions.mode };
  }

  /** Puts a session that has just opened on what was chosen, or else on what it ran on. */
  async applyChoice(): Promise<void> {
    const { options: { choice, resume }, config, profile } = this.#parts;
    const { modelId: lastModel, thinkingLevel: lastLevel } = resume?.ranOn ?? {};
    const isStillThere = profile.takesAnyModel || findModel(config.models, lastModel);
    const model = choice.model || (isStillThere ? lastModel : undefined);
    await this.#change({ model, level: choice.level, permissionMode: this.#permissions.mode });
    if (!choice.level && isLevel(lastLevel) && config.selection.modelId === lastModel) await config.setLevel(lastLevel);
  }

  /** @throws {DockError} If its model is an alias under which it could reach a barred one. */
  prepare(): Promise<void> {
    const { config: { model, models }, profile, options: { gate } } = this.#parts;
    const barred = models.find(({ id }) => profile.mayRoute?.(model, id) && gate?.whyBarred(id));
    return barred ? Promise.reject(dockError("barredRoute", model, barred.id)) : Promise.resolve();
  }

  /** ACP has no way to hold a request, so this is awaited wherever the agent waits for the host ahead of one. */
  async admit(how: Pick<NextRequest, "cannotWait"> = {}): Promise<boolean> {
    const { options: { gate }, config, asksToRead } = this.#parts;
    const turn = this.#turn;
    if (!gate || !turn) return true;
    // One that was started before any budget cannot be held where it only reads.
    if (asksToRead === false && gate.isMetered()) this.events.emit({ type: "stale" });
    this.#meter.readJournal(turn);
    const isAdmitted = await gate.admit({ modelId: config.selection.modelId, ...how }, turn.over);
    // Ahead of the answer that it waits for, on which it would go on.
    if (!isAdmitted && !turn.over.aborted) void this.interrupt();
    return isAdmitted;
  }

  send(message: Message): void {
    const { harness, connection, profile, options, config, hostTools } = this.#parts;
    const emit = (event: AgentEvent): void => this.events.emit(event);
    const { name } = connection.program;
    const turn = this.#turn = new Turn({ harness, name, profile, tools: options.tools, emit });
    if (hostTools) hostTools.turn = turn;
    this.#meter.beginTurn(config);
    const dropped = this.#journal?.beginTurn();
    this.#turnEnded = this.#run(turn, message, dropped).catch((error) => this.#failure(error)).then((ran) => {
      const end: TurnEnd = turn.isStopped ? { outcome: "stopped" } : ran;
      this.#meter.readJournal(turn);
      // A prompt that failed for any other cause may be that cause, and would fail the next turn too.
      const account = end.outcome === "stopped" || end.refusal ? accountOf(message, turn, dropped) : dropped;
      if (account) this.#journal?.keepIfDropped(account);
      turn.end();
      this.#turn = undefined;
      if (!connection.supervisor.over.aborted) emit({ type: "turn_ended", ...end });
    }).catch((error) => connection.supervisor.fail(toProblem(error)));
  }

  jobOutput(jobId: string): Promise<JobOutput> {
    return Promise.resolve(this.#turn?.jobs.output(jobId) ?? { text: "" });
  }

  async interrupt(): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    this.#parts.connection.notify("session/cancel", { sessionId: this.nativeId });
    turn.stop();
    if (await within(STOP_MILLISECONDS, this.#turnEnded.then(() => true))) return;
    // What will not stop cannot be left running unseen.
    this.events.emit({ type: "turn_ended", outcome: "stopped" });
    await this.close();
  }

  async select(patch: SelectionPatch): Promise<Selection | "restart"> {
    const { profile, options, config, catalog, readCatalog } = this.#parts;
    const { permissionMode: mode } = patch;
    if (
      mode && profile.policyOf &&
      profile.policyOf(mode) !== profile.policyOf(options.rights.permissionMode ?? "default")
    ) {
      // Until then, whatever it asks is answered as the new mode says.
      this.#permissions.mode = mode;
      return "restart";
    }
    if (patch.model === "") catalog.cliDefaultModelId ??= (await readCatalog()).cliDefaultModelId;
    await this.#change({ ...patch, model: patch.model === "" ? catalog.cliDefaultModelId : patch.model });
    this.#meter.noteSelection(config);
    if (patch.model !== undefined) {
      this.#meter.forgetAnswers();
      this.events.emit({ type: "catalog", catalog: { models: config.models } });
    }
    return this.selection;
  }

  grants(): Promise<string[]> {
    return Promise.resolve(this.#permissions.grants);
  }

  revoke({ rule }: AlwaysRule): Promise<void> {
    return Promise.resolve(this.#permissions.revoke(rule));
  }

  async close(): Promise<void> {
    // A turn that waits for the host would take the closing for an answer, and call the model again.
    const { connection } = this.#parts;
    if (this.#turn && !connection.supervisor.over.aborted) {
      connection.notify("session/cancel", { sessionId: this.nativeId });
      await within(CLOSE_MILLISECONDS, this.#turnEnded);
    }
    await connection.supervisor.close();
    await this.#turnEnded;
  }

  async #change({ model, level, permissionMode }: SelectionPatch): Promise<void> {
    const { config, profile } = this.#parts;
    this.#isSelecting = true;
    try {
      // What can be refused comes before anything changes.
      const ownMode = profile.policyOf ? undefined : permissionMode;
      if (ownMode) config.checkMode(ownMode);
      if (model) await config.setModel(model);
      if (ownMode) await config.setMode(ownMode);
      if (permissionMode) this.#permissions.mode = permissionMode;
      if (level !== undefined) this.#chosenLevel = level ?? undefined;
      if (level === null || this.#chosenLevel) await config.setLevel(this.#chosenLevel);
    } finally {
      this.#isSelecting = false;
    }
  }

  /** @param dropped An account of the turns before this one that the agent has dropped from its history. */
  async #run(turn: Turn, message: Message, dropped?: string): Promise<TurnEnd> {
    const { connection, profile, options: { place, role }, promptCapabilities } = this.#parts;
    await this.prepare();
    if (!await this.admit()) return { outcome: "stopped" };
    const isCommand = message.author === "user" && await connection.commands.isCommand(message.text);
    const instructions = [...this.#instructions, ...dropped ? [dropped] : []];
    const reader = { name: connection.program.name, ...promptCapabilities, pdfAsImage: profile.takesPdfAsImage };
    const { before, prompt } = toPrompts(message, { isCommand, instructions, reader, place, role });
    if (before) {
      turn.isMuted = true;
      await this.#prompt(turn, before);
      turn.isMuted = false;
    }
    const response = await this.#prompt(turn, prompt);
    if ((before || !isCommand) && !turn.isStopped) this.#instructions = [];
    const end = turn.outcomeOf(response.stopReason, { expectsReply: !isCommand });
    // Not every agent counts its context.
    if (end.outcome === "completed" && !turn.isStopped) this.events.emit({ type: "context" });
    return end;
  }

  async #prompt(turn: Turn, prompt: ContentBlock[]): Promise<PromptResponse> {
    if (turn.isStopped) return { stopReason: "cancelled" };
    let response: PromptResponse | undefined;
    try {
      const params = { sessionId: this.nativeId, prompt };
      return response = await this.#parts.connection.request<PromptResponse>("session/prompt", params);
    } finally {
      this.#meter.endPrompt(response);
    }
  }

  #failure(error: unknown): TurnEnd {
    const { cause } = error as Error;
    const failure = cause instanceof RequestError ? this.#parts.connection.failureOf(cause) : undefined;
    return { outcome: "failed", problem: toProblem(error), refusal: failure?.refusal };
  }

  #take(update: SessionUpdate): void {
    const { config, connection } = this.#parts;
    switch (update.sessionUpdate) {
      case "available_commands_update":
        return this.events.emit({ type: "catalog", catalog: { commands: connection.commands.known } });
      case "config_option_update":
        config.takeOptions(update.configOptions);
        return this.#reportOwnChange();
      case "current_mode_update":
        config.takeMode(update.currentModeId);
        return this.#reportOwnChange();
      case "session_info_update":
        return void (update.title && this.events.emit({ type: "status", status: { title: update.title } }));
      case "usage_update":
        this.#meter.takeUsage(update);
    }
    if (!this.#turn) return;
    this.#turn.take(update);
    // A call that it did not ask about, such as a command that it knows to be harmless.
    if (update.sessionUpdate === "tool_call" && update.status === "in_progress") void this.admit({ cannotWait: true });
    if (!update.sessionUpdate.endsWith("_chunk")) this.#meter.readJournal(this.#turn);
  }

  #reportOwnChange(): void {
    if (this.#isSelecting) return;
    const { config, profile } = this.#parts;
    const { mode } = this.#permissions;
    const unrestricted: PermissionMode = mode === "plan" || mode === "dontAsk" ? "default" : mode;
    if (!profile.policyOf) this.#permissions.mode = config.restriction ?? unrestricted;
    this.events.emit({ type: "selection", selection: this.selection });
  }
}
