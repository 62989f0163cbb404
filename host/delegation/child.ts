import type { AgentEvent, Harness } from "../harnesses/harness.ts";
import type { Place } from "../harnesses/process/program.ts";
import { uncarriedRules } from "../harnesses/rights.ts";
import { runTask, type Task, type TaskReport } from "../harnesses/run_task.ts";
import type { Host } from "../host.ts";
import type { ChildDetails, RunConfig } from "../protocol/children.ts";
import { type Delegation, isActive } from "../protocol/delegation.ts";
import { BUILT_IN } from "../protocol/models.ts";
import type { Item } from "../protocol/items.ts";
import type { Level } from "../protocol/models.ts";
import { dockError, toProblem } from "../protocol/problem.ts";
import { reduceItems } from "../protocol/reducer.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import type { Remote } from "../protocol/settings.ts";
import type { Session } from "../sessions/session.ts";
import type { ChildWorktrees } from "./child_worktrees.ts";
import { changedFiles } from "./git.ts";
import type { Places } from "./places.ts";
import { readRemoteCheckout, trackRemoteChanges } from "./remote_changes.ts";
import { levelFor } from "./selection.ts";
import type { Slots } from "./slots.ts";

/** What the children of all sessions share. */
export interface ChildServices {
  host: Host;
  places: Places;
  worktrees: ChildWorktrees;
  slots: Slots;
}

/** An approved launch, fixed at the moment of approval. */
export interface ApprovedRun {
  config: RunConfig;
  /** For a Built-in child, its session's. */
  harness: Harness;
  remote?: Remote;
  /** The request's level, else the parent's. */
  level?: Level;
  denyRules: string[];
}

type Cutoff = "stopped" | "interrupted";

/** One child, from its place in the queue to its final record. */
export class Child {
  /** Resolves once the harness has said what it runs on, or the child has had to queue, or has ended. */
  readonly launched: Promise<void>;
  /** Resolves once the final record is out. */
  readonly ended: Promise<void>;
  readonly #services: ChildServices;
  readonly #session: Session;
  readonly #launch: ApprovedRun;
  readonly #abort = new AbortController();
  readonly #launching = Promise.withResolvers<void>();
  #record: Delegation;
  #items: Item[] = [];
  #cutoff?: Cutoff;
  #listChanges?: () => Promise<ChildDetails>;

  /** `onEnd` is called in the same tick as the final record is put, so that nobody sees a session with nothing to do. */
  constructor(services: ChildServices, session: Session, record: Delegation, launch: ApprovedRun, onEnd: () => void) {
    this.#services = services;
    this.#session = session;
    this.#record = record;
    this.#launch = launch;
    this.ended = this.#live(onEnd);
    this.launched = Promise.race([this.#launching.promise, this.ended]);
  }

  stop(cutoff: Cutoff): Promise<void> {
    this.#cutoff ??= cutoff;
    this.#abort.abort();
    return this.ended;
  }

  async #live(onEnd: () => void): Promise<void> {
    const { slots } = this.#services;
    this.#update({ status: slots.full ? "queued" : "running" });
    if (slots.full) this.#launching.resolve();
    const release = await slots.take(this.#abort.signal);

    let report: TaskReport = { outcome: "stopped", text: "" };
    try {
      if (release) report = await this.#work();
    } catch (error) {
      report = { outcome: "failed", text: "", failure: toProblem(error) };
    }
    // Withdraws any card that it left open.
    this.#abort.abort();
    this.#endSubagents(this.#record.id);
    const status = report.outcome === "completed" ? "completed" : this.#cutoff ?? report.outcome;
    const changes = await this.#listChanges?.().catch((error) => ({ changesProblem: toProblem(error) }));
    this.#update({
      status,
      result: report.text || undefined,
      failure: status === "failed" ? report.failure : undefined,
      activity: undefined,
      endedAt: Date.now(),
      child: { ...this.#record.child, ...changes },
    });
    onEnd();
    release?.();
  }

  async #work(): Promise<TaskReport> {
    const session = this.#session;
    const { settings } = this.#services.host;
    const { config, harness, remote, level } = this.#launch;
    const { id, name, task, child, status } = this.#record;
    if (status === "queued") this.#update({ status: "running" });

    // The parent may have lost rights while this child queued.
    const denyRules = [...new Set([...this.#launch.denyRules, ...await session.denyRules()])];
    const unaccepted = uncarriedRules(harness, denyRules).filter((rule) => !child?.droppedRules?.includes(rule));
    if (unaccepted.length > 0) throw dockError("childRulesChanged", unaccepted.join(", "));

    const place = await this.#preparePlace();
    if (this.#cutoff) return { outcome: "stopped", text: "" };

    const { beforeTool } = session.opener;
    let chosenLevel: Level | undefined;
    return await runTask(harness, {
      place,
      prompt: task,
      model: config.modelId,
      chooseLevel: (model) => chosenLevel = levelFor(level, model, harness.capabilities),
      rights: { permissionMode: session.view.info.permissionMode, denyRules },
      attended: this.#services.host.attended,
      subagents: {
        // A Built-in child's own subagents follow the same settings as the session's.
        settings: config.harness === BUILT_IN ? () => settings.values : undefined,
        admit: (applicant, signal) => session.fanOut.admit(applicant, signal),
        earlier: [],
      },
      gate: session.guard.gate(harness.id, id),
      ask: (request, { delegate = { id, name }, signal }) => {
        const there = remote && request.kind === "permission" &&
          { place: { remote: remote.name, folder: remote.folder } };
        const signals = signal ? [signal, this.#abort.signal] : [this.#abort.signal];
        return session.ask({ ...request, ...there }, { delegate, signal: AbortSignal.any(signals) });
      },
      beforeTool: beforeTool && ((call) => beforeTool({ ...call, delegationId: call.delegationId ?? id })),
      signal: this.#abort.signal,
      onItem: (event) => this.#handleItem(event),
      onSelection: (selection) => this.#handleSelection(selection, chosenLevel),
      onUsage: (usage) => this.#update({ usage }),
      onEvent: (event, nativeId) => {
        this.#handleSubagents(event);
        session.observe(event, { harness: harness.id, nativeId, childId: id });
      },
    });
  }

  async #preparePlace(): Promise<Place> {
    const { places, worktrees } = this.#services;
    const { config, harness, remote } = this.#launch;
    const place = await places.locate(harness, remote, this.#session.folder);
    if (remote) {
      const run = places.remoteRunner(remote, this.#abort.signal);
      const checkout = await readRemoteCheckout(run);
      this.#update({ child: { ...this.#record.child, checkout } });
      const list = await trackRemoteChanges(run, checkout !== undefined).catch((error) => () => Promise.reject(error));
      this.#abort.signal.throwIfAborted();
      // A stopped child's changes are listed too, but a host that is closing does not wait on a network.
      this.#listChanges = async () =>
        this.#cutoff === "interrupted" ? {} : { changed: changedFiles(await list(places.remoteRunner(remote))) };
    }
    if (!config.worktree) return place;
    const { worktree, cwd } = await worktrees.create(this.#record, this.#session);
    this.#update({ child: { ...this.#record.child, worktree } });
    this.#listChanges = () => worktrees.settle(this.#record.id, worktree);
    return { ...place, cwd };
  }

  #handleSelection(
    { modelId, thinkingLevel, warning }: Parameters<Task["onSelection"]>[0],
    chosenLevel: Level | undefined,
  ): void {
    const record = this.#record;
    this.#update({
      modelId: modelId ?? record.modelId,
      thinkingLevel: thinkingLevel === "omit" && chosenLevel === "off" ? "off" : thinkingLevel ?? record.thinkingLevel,
      warning: warning ?? record.warning,
    });
    this.#launching.resolve();
  }

  #handleItem(event: ConversationEvent): void {
    this.#session.delegations.addItem({ ...event, delegationId: this.#record.id }, { keep: true });
    if (event.type === "delta") return;
    this.#items = reduceItems(this.#items, event);
    const running = this.#items.findLast((item) => item.kind === "tool" && !item.result);
    const activity = running?.kind === "tool" ? running.name : undefined;
    if (activity !== this.#record.activity) this.#update({ activity });
  }

  /** The agents that it starts itself hang under its own record. */
  #handleSubagents(event: AgentEvent): void {
    const { delegations } = this.#session;
    if (event.type === "delegation") {
      const { parentId = this.#record.id } = event.delegation;
      delegations.put({ ...event.delegation, parentId });
    } else if ("delegationId" in event && event.delegationId) {
      delegations.addItem({ ...event, delegationId: event.delegationId }, { keep: true });
    }
  }

  #endSubagents(parentId: string): void {
    const { delegations } = this.#session;
    for (const record of delegations.all.filter((each) => each.parentId === parentId)) {
      this.#endSubagents(record.id);
      if (!isActive(record)) continue;
      delegations.update(record.id, {
        status: this.#cutoff ?? "interrupted",
        activity: undefined,
        endedAt: Date.now(),
      });
    }
  }

  #update(patch: Partial<Delegation>): void {
    this.#record = { ...this.#record, ...patch };
    this.#session.delegations.put(this.#record);
  }
}
