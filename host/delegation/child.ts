import { subagentEnv } from "../harnesses/claude/subagent_env.ts";
import { uncarriedRules } from "../harnesses/rights.ts";
import type { AgentOptions, AgentReport, Place } from "../harnesses/task_harness.ts";
import { loadHarness } from "../harnesses/task_registry.ts";
import type { Host } from "../host.ts";
import type { ChildDetails, RunConfig } from "../protocol/children.ts";
import type { Delegation } from "../protocol/delegation.ts";
import type { Item } from "../protocol/items.ts";
import type { Level } from "../protocol/models.ts";
import { dockError, toProblem } from "../protocol/problem.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import type { Remote } from "../protocol/settings.ts";
import type { Session } from "../sessions/session.ts";
import { ChildLog } from "./child_log.ts";
import { changedFiles } from "./git.ts";
import { cliOf } from "./harness_names.ts";
import type { Places } from "./places.ts";
import { readRemoteCheckout, trackRemoteChanges } from "./remote_changes.ts";
import { levelFor } from "./selection.ts";
import type { Slots } from "./slots.ts";
import type { Worktrees } from "./worktrees.ts";

/** What the children of all sessions share. */
export interface ChildServices {
  host: Host;
  places: Places;
  worktrees: Worktrees;
  slots: Slots;
}

/** An approved launch, fixed at the moment of approval. */
export interface ApprovedRun {
  config: RunConfig;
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
  readonly #log: ChildLog;
  readonly #abort = new AbortController();
  readonly #launching = Promise.withResolvers<void>();
  #record: Delegation;
  #cutoff?: Cutoff;
  #listChanges?: () => Promise<ChildDetails>;

  /** `onEnd` is called in the same tick as the final record is put, so that nobody sees a session with nothing to do. */
  constructor(services: ChildServices, session: Session, record: Delegation, launch: ApprovedRun, onEnd: () => void) {
    this.#services = services;
    this.#session = session;
    this.#record = record;
    this.#launch = launch;
    this.#log = new ChildLog(services.host.records, record.id);
    this.ended = this.#live(onEnd);
    this.launched = Promise.race([this.#launching.promise, this.ended]);
  }

  get items(): Item[] {
    return this.#log.items;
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

    let report: AgentReport = { outcome: "stopped", text: "" };
    try {
      if (release) report = await this.#work();
    } catch (error) {
      report = { outcome: "failed", text: "", failure: toProblem(error) };
    }
    // Withdraws any card that it left open.
    this.#abort.abort();
    this.#log.save();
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

  async #work(): Promise<AgentReport> {
    const { config, level } = this.#launch;
    const { id, name, task, child, status } = this.#record;
    if (status === "queued") this.#update({ status: "running" });

    // The parent may have lost rights while this child queued.
    const denyRules = [...new Set([...this.#launch.denyRules, ...await this.#session.denyRules()])];
    const cli = cliOf(config.harness);
    const unaccepted = uncarriedRules(cli, denyRules).filter((rule) => !child?.droppedRules?.includes(rule));
    if (unaccepted.length > 0) throw dockError("childRulesChanged", unaccepted.join(", "));

    const [harness, place] = await Promise.all([loadHarness(cli), this.#preparePlace()]);
    if (this.#cutoff) return { outcome: "stopped", text: "" };

    let chosenLevel: Level | undefined;
    return await harness.run({
      place,
      prompt: task,
      model: config.modelId,
      ...config.harness === "builtin" && await this.#sessionSettings(),
      chooseLevel: (model) => chosenLevel = levelFor(level, model),
      permissionMode: this.#session.view.info.permissionMode,
      denyRules,
      signal: this.#abort.signal,
      onEvent: (event) => this.#handleEvent(event),
      onSelection: (selection) => this.#handleSelection(selection, chosenLevel),
      onUsage: (usage) => this.#update({ usage }),
      ask: (request, signal) =>
        this.#session.ask(request, { delegate: { id, name }, signal: AbortSignal.any([signal, this.#abort.signal]) }),
    });
  }

  /** A Built-in child's own subagents follow the same settings, and the same fan-out guard, as the session's. */
  async #sessionSettings(): Promise<Pick<AgentOptions, "builtin" | "subagentEnv" | "steering">> {
    const { SubagentSteering } = await import("../harnesses/claude/subagent_steering.ts");
    const { host } = this.#services;
    return {
      builtin: true,
      subagentEnv: subagentEnv(host.settings.values, host.catalog.current.models),
      steering: new SubagentSteering(host, this.#session, host.settings.values),
    };
  }

  async #preparePlace(): Promise<Place> {
    const { places, worktrees } = this.#services;
    const { config, remote } = this.#launch;
    const place = places.locate(config.harness, remote);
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
    const { worktree, cwd } = await worktrees.create(this.#record.id);
    this.#update({ child: { ...this.#record.child, worktree } });
    this.#listChanges = () => worktrees.settle(worktree);
    return { ...place, cwd };
  }

  #handleSelection(
    { modelId, thinkingLevel, warning }: Parameters<AgentOptions["onSelection"]>[0],
    chosenLevel: Level | undefined,
  ): void {
    const record = this.#record;
    const hasNoLevels = thinkingLevel === "omit" && chosenLevel === "off" && record.harness !== "gemini";
    this.#update({
      modelId: modelId ?? record.modelId,
      thinkingLevel: hasNoLevels ? "off" : thinkingLevel ?? record.thinkingLevel,
      warning: warning ?? record.warning,
    });
    this.#launching.resolve();
  }

  #handleEvent(event: ConversationEvent): void {
    this.#log.add(event);
    this.#session.emit({ ...event, delegationId: this.#record.id });
    if (event.type === "delta") return;
    const running = this.#log.items.findLast((item) => item.kind === "tool" && !item.result);
    const activity = running?.kind === "tool" ? running.name : undefined;
    if (activity !== this.#record.activity) this.#update({ activity });
  }

  #update(patch: Partial<Delegation>): void {
    this.#record = { ...this.#record, ...patch };
    this.#session.delegations.put(this.#record);
  }
}
