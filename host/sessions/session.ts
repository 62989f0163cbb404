import pLimit from "p-limit";
import type { Agent, AgentEvent, AskOptions, Message } from "../harnesses/harness.ts";
import type { Answer, ApprovalRequest } from "../protocol/approvals.ts";
import { isActive } from "../protocol/delegation.ts";
import type { Capabilities } from "../protocol/harnesses.ts";
import { DockError, dockError, type Problem } from "../protocol/problem.ts";
import type { SessionEvent, SessionTab, SessionView } from "../protocol/session.ts";
import type { SessionRecord } from "../store/records.ts";
import { showAgentEvent } from "./agent_events.ts";
import { AgentOpener } from "./agent_opener.ts";
import { ApprovalDesk } from "./approval_desk.ts";
import { BypassConsent } from "./bypass_consent.ts";
import { Coordinator } from "./coordinator.ts";
import { DelegationBook } from "./delegation_book.ts";
import { EventLog } from "./event_log.ts";
import type { AgentSource, SessionExtension } from "./extension.ts";
import { FanOutGuard } from "./fan_out_guard.ts";
import { isWorking, type LifeCycle } from "./life_cycle.ts";
import { LiveConversation } from "./live_conversation.ts";
import { OtherWriters } from "./other_writers.ts";
import { EMPTY_DRAFT, Outbox } from "./outbox.ts";
import { RequestGuard } from "./request_guard.ts";
import type { Services } from "./services.ts";
import { SessionMemory } from "./session_memory.ts";
import { SessionSelection } from "./session_selection.ts";
import { Turns } from "./turns.ts";

/** What a session needs of whoever holds it. */
export interface SessionOwner {
  /** Told of each event, and with none when only the session's activity may have changed. */
  changed(event?: SessionEvent): void;
  /** Carries out a prompt that is meant for the host, such as `/clear`, and ends its turn. Says whether it was one. */
  runInHost(message: Message): Promise<boolean>;
}

const CONNECTIONS = { none: "none", opening: "connecting", open: "connected", closing: "connected" } as const;

function emptyView(id: string, harness: string): SessionView {
  return {
    info: {
      id,
      harness,
      title: "",
      isNew: true,
      connection: "none",
      running: false,
      model: "",
      permissionMode: "default",
      reconnectPending: false,
      queue: [],
      lastTurnUsage: {},
      spend: {},
      mcpServers: [],
    },
    draft: EMPTY_DRAFT,
    items: [],
    approvals: [],
    delegations: [],
    delegateItems: {},
  };
}

/** One tab's conversation. It puts together parts that each do one job, none of which knows of it. */
export class Session {
  readonly log: EventLog;
  readonly memory: SessionMemory;
  readonly life: Coordinator;
  readonly conversation: LiveConversation;
  readonly writers: OtherWriters;
  readonly selection: SessionSelection;
  readonly outbox: Outbox;
  readonly approvals: ApprovalDesk;
  readonly bypass: BypassConsent;
  readonly delegations: DelegationBook;
  readonly fanOut: FanOutGuard;
  readonly guard: RequestGuard;
  readonly opener: AgentOpener;
  readonly turns: Turns;
  readonly extensions: SessionExtension[] = [];
  /** Runs commands in the order given, so that a prompt sent after a model switch runs on the new model. */
  readonly inOrder = pLimit(1);
  readonly #services: Services;
  readonly #owner: SessionOwner;

  constructor(services: Services, readonly id: string, record: SessionRecord, owner: SessionOwner) {
    const { records, settings, attended } = services;
    const { extensions } = this;
    this.#services = services;
    this.#owner = owner;
    const memory = this.memory = new SessionMemory(records, id, record, () => settings.values.harness);
    const log = this.log = new EventLog(emptyView(id, memory.harness), (event) => {
      for (const each of extensions) each.onEvent?.(event);
      owner.changed(event);
    });
    const life = this.life = this.#newCoordinator();
    const selection = this.selection = new SessionSelection(services, log, memory, life);
    const outbox = this.outbox = new Outbox(log, attended ? records : undefined, () => this.turns.next());
    this.approvals = new ApprovalDesk(log, attended);
    this.bypass = new BypassConsent(selection, (request, options) => this.ask(request, options));
    this.delegations = new DelegationBook(services, log, memory);
    const fanOut = this.fanOut = new FanOutGuard(this.approvals, () => settings.values.fanOutLimit);
    const guard = this.guard = new RequestGuard(services, {
      log,
      extensions,
      stop: (whom) =>
        whom === "turn" ? this.turns.stop() : whom === "all" ? this.stopAll() : this.stopDelegation(whom.delegationId),
    });
    this.writers = new OtherWriters(services, log, memory, () => {
      return ["opening", "closing"].includes(life.state.process.is) ? "changing" : life.agent?.pid;
    });
    const conversation = this.conversation = new LiveConversation(services, log, memory, async (facts) => {
      selection.adopt(facts.lastAnswer);
      await this.delegations.restore();
      const { contextTokens: tokens } = facts;
      selection.publish({ context: tokens === undefined ? undefined : { tokens } });
    });
    const opener = this.opener = new AgentOpener(services, {
      log,
      memory,
      extensions,
      guard,
      choiceFor: (harness) => selection.askedOf(harness),
      permissionMode: () => selection.askedMode,
      admit: (applicant, signal) => fanOut.admit(applicant, signal),
      ask: (request, options) => this.ask(request, options),
    });
    this.turns = new Turns(services, {
      log,
      memory,
      outbox,
      conversation,
      life,
      selection,
      opener,
      fanOut,
      extensions,
    });
  }

  get view(): SessionView {
    return this.log.view;
  }

  /** Where its agent and its local children work. */
  get folder(): string {
    return this.opener.folder;
  }

  get capabilities(): Capabilities {
    return this.#services.harnesses.find(this.memory.harness)?.capabilities ?? {};
  }

  get activity(): SessionTab["activity"] {
    const { approvals, delegations } = this.view;
    if (approvals.length > 0) return "waiting";
    return isWorking(this.life.state) || delegations.some(isActive) ? "running" : "idle";
  }

  async load(): Promise<void> {
    await this.conversation.load();
    this.outbox.publish();
    // While another host runs the session, its queue is that host's to work off.
    if (this.#services.attended && !this.writers.check()) await this.turns.recover();
  }

  /** Takes in what an idle session has done elsewhere, and gives up an agent that knows nothing of it. */
  async catchUp(): Promise<void> {
    if (this.activity === "idle" && !this.holdsWork) await this.#catchUp();
  }

  /** Starts the agent ahead of a prompt, where that needs no question. Any trouble shows when a prompt is sent. */
  async warm(): Promise<void> {
    try {
      // A wake-up that comes back with the conversation would run unchecked.
      if (this.selection.inheritsBypass) return;
      if (this.life.agent || this.view.info.running || await this.opener.needsTrust(this.memory.harness)) return;
      await this.life.holdOpen(() => {});
    } catch { /* See above. */ }
  }

  async ask(request: ApprovalRequest, options: AskOptions = {}): Promise<Answer> {
    if (request.kind !== "permission") return await this.approvals.ask(request, options);
    let amended = { warnings: [], ...request } as typeof request;
    for (const each of this.extensions) amended = await each.amendPermission?.(amended, options.delegate) ?? amended;
    const answer = await this.approvals.ask(amended, options);
    if (answer.decision === "allow") await Promise.all(this.extensions.map((each) => each.afterAllow?.()));
    return answer;
  }

  /** @throws {DockError} If a plan is approved on a model that the session cannot switch to. Its card then stays. */
  async answer(approvalId: string, answer: Answer): Promise<void> {
    const isPlan = this.view.approvals.some(({ id, request }) => id === approvalId && request.kind === "plan");
    if (isPlan && answer.decision === "allow" && answer.model !== undefined) {
      await this.selection.setModel(answer.model);
    }
    this.approvals.answer(approvalId, answer);
  }

  /** The deny rules in force now: those of the harness's own config, which only an agent knows, and those it brought. */
  async denyRules(): Promise<string[]> {
    const own = await this.life.holdOpen((agent) => agent.denyRules?.() ?? []);
    return [...new Set([...this.memory.values.denyRules ?? [], ...own])];
  }

  /** Tells the features what one of the session's agents or children has said. */
  observe(event: AgentEvent, source: AgentSource): void {
    for (const each of this.extensions) each.onAgentEvent?.(event, source);
  }

  async stopDelegation(delegationId: string): Promise<void> {
    for (const extension of this.extensions) {
      if (await extension.stopDelegation?.(delegationId)) return;
    }
    const record = this.delegations.get(delegationId);
    if (record && isActive(record)) await this.life.agent?.stopSubagent?.(record);
  }

  /** Stops the turn and every delegate. */
  async stopAll(): Promise<void> {
    const delegates = this.view.delegations.filter(isActive);
    this.turns.stop();
    await Promise.all(delegates.map(({ id }) => this.stopDelegation(id)));
  }

  async rename(title: string): Promise<void> {
    await this.#services.stored.rename(this.memory, title);
    this.log.updateInfo({ title });
  }

  async close(): Promise<void> {
    // The agent goes first: told of a denial, it would call the model again.
    await this.life.close();
    this.outbox.close();
    this.approvals.denyAll();
    await Promise.all(this.extensions.map((each) => each.close?.()));
    this.writers.unlock();
  }

  /** Whether ending its agent would end something beside a turn. */
  get holdsWork(): boolean {
    const { process } = this.life.state;
    return process.is === "open" && (process.work === "active" || process.work === "background");
  }

  #catchUp(): Promise<void> {
    return this.conversation.catchUp(() => {
      // Going on in this process would drop those turns without a word.
      if (this.holdsWork) throw dockError("sessionWentOnElsewhere");
      this.life.dispatch({ type: "due", due: "release" });
    });
  }

  #whyUnwritable(): Problem | undefined {
    const { stored } = this.#services;
    return stored.store(this.memory.harness)?.whyUnwritable?.(
      stored.placeOf(this.memory.values),
      this.memory.thread.nativeId,
    );
  }

  /** @throws {DockError | Declined} Unless an agent may be started, and would go on from the conversation on screen. */
  async #check(signal: AbortSignal, message?: Message): Promise<void> {
    if (message && await this.#owner.runInHost(message)) return;
    if (message?.author === "user") this.guard.note(undefined);
    this.#services.settings.requireReadable();
    this.#services.policy.reload();
    if (message) await this.writers.lock(signal);
    else if (this.writers.check()) throw dockError("sessionWrittenElsewhere");
    await this.#catchUp();
    this.#services.harnesses.allowed(this.memory.harness, { isNew: !this.memory.thread.nativeId });
    await this.opener.clear(this.memory.harness, signal);
    if (this.conversation.isLost) throw dockError("sessionNotFound", this.id);
    const unwritable = message && this.#whyUnwritable();
    if (unwritable) throw new DockError(unwritable);
    if (message) await this.bypass.confirm(signal);
    if (message) { for (const each of this.extensions) await each.beforeStart?.(message, signal); }
  }

  #onAgentEvent(event: AgentEvent, agent: Agent): void {
    if (event.type === "closed") this.writers.mark(agent.pid, false);
    showAgentEvent(event, this.#services, this);
    this.observe(event, { harness: this.memory.harness, nativeId: agent.nativeId });
  }

  #lifeChanged(state: LifeCycle): void {
    const { process } = state;
    // Under `run` the lock is kept until the agent has gone, and so has written all.
    if (this.#services.attended && !isWorking(state) && !state.isHeld) this.writers.unlock();
    this.log.updateInfo({
      connection: CONNECTIONS[process.is],
      reconnectPending: process.is !== "none" && process.due === "restart",
    });
    this.#owner.changed();
  }

  #newCoordinator(): Coordinator {
    return new Coordinator({
      check: (signal, message) => this.#check(signal, message),
      open: (signal) => this.opener.open(this.memory.harness, signal),
      opened: (agent) => {
        this.writers.mark(agent.pid, true);
        this.conversation.agentOpened();
        this.selection.reported(agent.selection);
      },
      prepare: (agent, message, signal) => {
        this.selection.requireAllowed(this.memory.thread.modelId);
        return this.turns.prepare(agent, message, signal);
      },
      beginTurn: () => this.turns.begin(),
      abandon: (message, end) => this.turns.abandon(message, end),
      endTurn: (end) => this.turns.end(end),
      recover: () => this.turns.recover(),
      whyLost: () => this.#whyUnwritable(),
      report: (problem) => this.log.updateInfo({ problem }),
      onEvent: (event, agent) => this.#onAgentEvent(event, agent),
      changed: (state) => this.#lifeChanged(state),
      idleMilliseconds: () => this.#services.settings.values.idleSeconds * 1000,
    });
  }
}
