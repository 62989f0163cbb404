import { isDeepStrictEqual } from "node:util";
import type { Host, SessionExtension } from "../host.ts";
import type { Answer, ApprovalRequest } from "../protocol/approvals.ts";
import { isActive } from "../protocol/delegation.ts";
import type { SessionEvent, SessionInfo, SessionTab, SessionView } from "../protocol/session.ts";
import { ApprovalDesk, type AskOptions } from "./approval_desk.ts";
import { CliLink } from "./cli_link.ts";
import { DelegationBook } from "./delegation_book.ts";
import { EventLog } from "./event_log.ts";
import { FanOutGuard } from "./fan_out_guard.ts";
import { EMPTY_DRAFT, Outbox } from "./outbox.ts";
import { type Remembered, SessionMemory } from "./session_memory.ts";
import { SessionSelection } from "./session_selection.ts";
import { SessionSpend } from "./session_spend.ts";
import { StoredConversation } from "./stored_conversation.ts";
import { TurnRunner } from "./turn_runner.ts";

export type SessionChoices = Pick<Remembered, "model" | "chosenLevel" | "permissionMode">;

/** Told of each event, and with none when only the session's activity may have changed. */
export type SessionObserver = (session: Session, event?: SessionEvent) => void;

function emptyView(id: string): SessionView {
  const info: SessionInfo = {
    id,
    harness: "claude",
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
  };
  return { info, draft: EMPTY_DRAFT, items: [], approvals: [], delegations: [], delegateItems: {} };
}

/** One conversation in the host. It holds the parts that each do one job, and is how they reach each other. */
export class Session {
  readonly log: EventLog;
  readonly memory: SessionMemory;
  readonly conversation: StoredConversation;
  readonly selection: SessionSelection;
  readonly spend: SessionSpend;
  readonly outbox: Outbox;
  readonly turns: TurnRunner;
  readonly link: CliLink;
  readonly approvals: ApprovalDesk;
  readonly delegations: DelegationBook;
  readonly fanOut: FanOutGuard;
  readonly extensions: SessionExtension[] = [];
  readonly #observer: SessionObserver;
  #commands: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(host: Host, readonly id: string, observer: SessionObserver) {
    this.#observer = observer;
    this.log = new EventLog(emptyView(id));
    this.memory = new SessionMemory(host, id);
    this.conversation = new StoredConversation(host, this);
    this.selection = new SessionSelection(host, this);
    this.spend = new SessionSpend(this);
    this.outbox = new Outbox(host, this);
    this.turns = new TurnRunner(host, this);
    this.link = new CliLink(host, this);
    this.approvals = new ApprovalDesk(this, host.attended);
    this.delegations = new DelegationBook(host, this);
    this.fanOut = new FanOutGuard(host, this);
  }

  get view(): SessionView {
    return this.log.view;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** The entry that a rewind went back to, until a turn has gone on from there. */
  get leaf(): string | undefined {
    return this.memory.values.leaf;
  }

  /** What a session that follows on from this one starts with. */
  get choices(): SessionChoices {
    const { chosenLevel, permissionMode } = this.memory.values;
    return { model: this.selection.model, chosenLevel, permissionMode };
  }

  get activity(): SessionTab["activity"] {
    const { approvals, info, delegations } = this.view;
    if (approvals.length > 0) return "waiting";
    return info.running || this.link.connection?.isWorking || delegations.some(isActive) ? "running" : "idle";
  }

  emit(event: SessionEvent): void {
    this.log.append(event);
    this.#observer(this, event);
    if (event.type === "turn_started" || event.type === "turn_ended" || event.type === "delegation") {
      this.link.activityChanged();
    }
  }

  updateInfo(patch: Partial<SessionInfo>): void {
    const { info } = this.view;
    const isNews = Object.entries(patch).some(([key, value]) =>
      !isDeepStrictEqual(info[key as keyof SessionInfo], value)
    );
    if (isNews) this.emit({ type: "info", info: { ...info, ...patch } });
  }

  /** For a change of activity that no event tells. */
  activityChanged(): void {
    this.#observer(this);
    this.link.activityChanged();
  }

  /** Runs commands in the order given, so that a prompt sent after a model switch runs on the new model. */
  inOrder<Result>(command: () => Promise<Result> | Result): Promise<Result> {
    const result = this.#commands.then(command);
    this.#commands = result.catch(() => {});
    return result;
  }

  ask(request: ApprovalRequest, options?: AskOptions): Promise<Answer> {
    if (request.kind !== "permission") return this.approvals.ask(request, options);
    const warnings = this.extensions.flatMap((each) => each.approvalWarnings?.(request.tool, request.input) ?? []);
    return this.approvals.ask({ ...request, warnings }, options);
  }

  /** Gives the model a report: at once where it is idle, else when its turn has ended. */
  deliver(report: string): void {
    this.turns.deliver(report);
  }

  /** The deny rules in force now, which only the session's CLI knows. */
  async denyRules(): Promise<string[]> {
    return await (this.link.connection ?? await this.link.ready()).denyRules();
  }

  async stopDelegation(delegationId: string): Promise<void> {
    for (const extension of this.extensions) {
      if (await extension.stopDelegation?.(delegationId)) return;
    }
    const record = this.delegations.get(delegationId);
    if (record?.agentId && isActive(record)) await this.link.connection?.stopSubagent(record.agentId);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // The CLI goes first: told of a denial, it would call the model again.
    await this.link.close();
    this.approvals.denyAll();
    await Promise.all(this.extensions.map((each) => each.close?.()));
  }
}
