import { addUsage, type Delegation, isActive, type Usage } from "../../protocol/delegation.ts";
import { problem } from "../../protocol/problem.ts";
import { lastReply } from "../../rules/reply.ts";
import type { AgentEvent, OpenOptions } from "../harness.ts";
import type { JobList } from "../job_list.ts";
import type { Program } from "../process/program.ts";
import { within } from "../process/running_cli.ts";
import type { AppServer } from "./app_server.ts";
import type { Asker } from "./approvals.ts";
import { failureOf } from "./failures.ts";
import type { Turn } from "./generated.ts";
import { type Spawn, spawnOf } from "./items.ts";
import type { LaunchGate } from "./launch_gate.ts";
import type { Notification } from "./methods.ts";
import { RequestMeter } from "./request_meter.ts";
import { startRecord } from "./subagent_record.ts";
import { ThreadView } from "./thread_view.ts";

/** How many notifications wait for the item that says whose thread they are from. */
const MOST_EARLY = 500;
const ANNOUNCEMENT_MS = 2000;

interface Subagent {
  record: Delegation;
  view: ThreadView;
  meter: RequestMeter;
  /** Resolves once the meter knows its rollout. */
  isFollowed: Promise<void>;
  turnId?: string;
  /** Aborts when its turn ends or is stopped. */
  over: AbortController;
}

interface Parts {
  program: Program;
  options: OpenOptions;
  server: AppServer;
  jobs: JobList;
  gate: LaunchGate;
  emit(event: AgentEvent): void;
  /** Called when `work` may have changed. */
  onChange(): void;
}

/** The agents that Codex starts inside itself. Each is a thread of its own on the same connection. */
export class Subagents {
  readonly #all = new Map<string, Subagent>();
  #added = Promise.withResolvers<true>();
  #early: { threadId: string; notification: Notification }[] = [];

  constructor(private readonly parts: Parts) {}

  get areActive(): boolean {
    return this.#all.values().some(({ record }) => isActive(record));
  }

  get runCommands(): boolean {
    return this.#all.values().some(({ view }) => view.runsCommands);
  }

  async stopCommand(itemId: string): Promise<void> {
    for (const { view } of this.#all.values()) await view.stopCommand(itemId);
  }

  askerOf(threadId: string): Asker | undefined {
    const subagent = this.#all.get(threadId);
    return subagent &&
      { view: subagent.view, signal: subagent.over.signal, delegate: { id: threadId, name: subagent.record.name } };
  }

  /** Starts the record of the subagent that this notification of its parent's announces, if it does. */
  noticeSpawn({ method, params }: Notification, parent: { id?: string; modelId?: string }): void {
    const spawn = method === "item/completed" && spawnOf(params.item);
    if (!spawn || this.#all.has(spawn.threadId)) return;
    const launch = this.parts.gate.passed.get(spawn.toolId);
    this.parts.gate.passed.delete(spawn.toolId);
    const origin = { ...launch, parentId: parent.id, parentModelId: parent.modelId, startedAt: Date.now() };
    const subagent = this.#add(startRecord(spawn, origin));
    this.#update(subagent, {});
    const early = this.#early;
    this.#early = [];
    for (const { threadId, notification } of early) this.receive(threadId, notification);
    if (!launch) this.#admitLate(subagent, spawn);
  }

  receive(threadId: string, notification: Notification): void {
    const { method, params } = notification;
    const subagent = this.#all.get(threadId) ?? (method === "turn/started" ? this.#continued(threadId) : undefined);
    if (!subagent) return void (this.#early = [...this.#early.slice(-MOST_EARLY), { threadId, notification }]);
    const { view, meter, record } = subagent;
    view.receive(notification);
    this.noticeSpawn(notification, record);
    switch (method) {
      case "turn/started":
        subagent.turnId = params.turn.id;
        if (isActive(record)) {
          return subagent.over.signal.aborted ? void this.stop(threadId).catch(() => {}) : undefined;
        }
        subagent.over = new AbortController();
        return this.#update(subagent, { status: "running", endedAt: undefined, failure: undefined });
      case "item/started": {
        meter.read();
        const tool = params.item.type === "commandExecution" ? { name: "Bash" } : view.items.all.at(-1);
        return tool && "name" in tool ? this.#update(subagent, { activity: tool.name }) : undefined;
      }
      case "item/completed":
        return this.parts.onChange();
      case "thread/tokenUsage/updated":
        meter.notified(params);
        return meter.read();
      case "model/rerouted": {
        const warning = problem("harnessChangedModel", this.parts.program.name, params.fromModel, params.toModel);
        return this.#update(subagent, { modelId: params.toModel, source: "harness", warning });
      }
      case "turn/completed":
        return void this.#endTurn(subagent, params.turn);
    }
  }

  /** A subagent's first hook can overtake the item that announces it. */
  async whenKnown(threadId: string): Promise<void> {
    while (!this.#all.has(threadId) && await within(ANNOUNCEMENT_MS, this.#added.promise));
  }

  async readMeters(): Promise<void> {
    for (const { meter, isFollowed } of [...this.#all.values()]) await isFollowed.then(() => meter.read());
  }

  async stop(threadId: string): Promise<void> {
    const subagent = this.#all.get(threadId);
    if (!subagent || !isActive(subagent.record)) return;
    subagent.over.abort();
    // One whose turn has not begun is stopped as it does.
    if (subagent.turnId) await this.parts.server.call("turn/interrupt", { threadId, turnId: subagent.turnId });
  }

  close(): void {
    for (const subagent of this.#all.values()) {
      subagent.over.abort();
      subagent.view.close();
      subagent.meter.endTurn();
      if (isActive(subagent.record)) {
        this.#update(subagent, { status: "interrupted", activity: undefined, endedAt: Date.now() });
      }
    }
  }

  #continued(threadId: string): Subagent | undefined {
    const record = this.parts.options.subagents.earlier.find(({ agentId }) => agentId === threadId);
    return record && this.#add(record);
  }

  #add(record: Delegation): Subagent {
    const { server, options, emit } = this.parts;
    const { id, modelId = "", thinkingLevel } = record;
    const usages = new Map<string, Usage>();
    const meter = new RequestMeter(id, { modelId, thinkingLevel }, !!options.place.remote, (request) => {
      emit({ type: "request", request: { ...request, delegationId: id } });
      const usage = [...usages.set(request.id, request.usage).values()].reduce((sum, each) => addUsage(sum, each));
      this.#update(subagent, { usage });
    });
    const subagent: Subagent = {
      record,
      meter,
      view: new ThreadView(server, id, (event) => emit({ ...event, delegationId: id }), this.parts.jobs),
      isFollowed: server.call("thread/read", { threadId: id }).then(
        ({ thread }) => meter.follow(thread.path),
        () => {},
      ),
      over: new AbortController(),
    };
    this.#all.set(id, subagent);
    this.#added.resolve(true);
    this.#added = Promise.withResolvers();
    return subagent;
  }

  async #admitLate(subagent: Subagent, spawn: Spawn): Promise<void> {
    const admission = await this.parts.gate.admitLate(spawn, subagent.over.signal).catch(() => undefined);
    if (!admission?.allowed) await this.stop(spawn.threadId).catch(() => {});
  }

  async #endTurn(subagent: Subagent, turn: Turn): Promise<void> {
    const { program, options } = this.parts;
    const result = lastReply(subagent.view.items.all);
    subagent.turnId = undefined;
    subagent.over.abort();
    subagent.meter.read();
    const settled = subagent.view.endTurn(turn);
    this.#update(subagent, {
      status: turn.status === "interrupted" ? "stopped" : turn.status === "failed" ? "failed" : "completed",
      result: turn.status === "completed" ? result : undefined,
      failure: turn.status === "failed" ? failureOf(program, options.place, turn.error) : undefined,
      activity: undefined,
      endedAt: Date.now(),
    });
    await Promise.all([settled, subagent.isFollowed]);
    subagent.meter.endTurn();
    this.parts.onChange();
  }

  #update(subagent: Subagent, patch: Partial<Delegation>): void {
    subagent.record = { ...subagent.record, ...patch };
    this.parts.emit({ type: "delegation", delegation: subagent.record });
    this.parts.onChange();
  }
}
