import { setTimeout as delay } from "node:timers/promises";
import type {
  PreToolUseHookInput,
  SDKAssistantMessage,
  SDKUserMessage,
  SubagentStartHookInput,
} from "@anthropic-ai/claude-agent-sdk";
import { type Delegation, isActive } from "../../protocol/delegation.ts";
import type { ModelEntry } from "../../protocol/models.ts";
import { type Problem, problem } from "../../protocol/problem.ts";
import { findModel } from "../../rules/models.ts";
import type { AgentEvent } from "../harness.ts";
import type { Place } from "../process/program.ts";
import { apiModelId } from "./claude_cli.ts";
import type { Explainer, SubagentSteering } from "./subagent_steering.ts";
import { MessageMapper } from "./transcript/message_mapper.ts";
import { findSubagentTranscript } from "./transcript/store_paths.ts";
import { readItemsAfterTask } from "./transcript/stored_delegations.ts";
import { readSubagentRun, type SubagentRun } from "./transcript/subagent_run.ts";

/** The CLI writes transcripts in batches, a moment after the messages that announce them. */
const FLUSH_POLL_MS = 60;
const FLUSH_POLLS = 40;
const USAGE_REFRESH_MS = 1000;
/** A hook can overtake the message that announces its agent. */
const ANNOUNCEMENT_MS = 10_000;

export interface SubagentStart extends Pick<Delegation, "toolId" | "name" | "type" | "task"> {
  agentId: string;
  parentAgentId?: string;
  /** The prompt under way, which stands for the call where the user typed a skill. */
  promptId?: string;
  inWorkflow?: { modelId?: string; parentModelId?: string };
}

interface Tracked {
  id: string;
  agentId: string;
  mapper: MessageMapper;
  wanted?: string;
  /** Set for a subagent that goes on after it had ended: until when it ran before, and on what. */
  earlier?: Pick<Delegation, "endedAt" | "modelId">;
  /** For one that the Agent hook never saw. */
  explain?: Explainer["explain"];
  /** Set for one that has not passed the guard by an Agent call. */
  applicant?: { modelId?: string };
  /** It waits before its first request, or was stopped there. */
  isHeld?: boolean;
  /** For one whose messages are not streamed: its items as they were last shown, as JSON by their id. */
  shownItems?: Map<string, string>;
  refresh?: ReturnType<typeof setTimeout>;
  /** How it has ended, while its transcript is still awaited. */
  ending?: Partial<Delegation>;
}

interface Surroundings {
  steering: Pick<SubagentSteering, "takeDecision" | "explainer" | "admitStarted">;
  place: Place;
  models: ModelEntry[];
  earlier: Delegation[];
  /** False for a child, whose CLI stores nothing. */
  hasTranscripts: boolean;
  /** What the agent itself runs on now. */
  parentModelId(): string | undefined;
  emit(event: AgentEvent): void;
}

/** Keeps the records of one CLI's subagents. Model and level come from their transcripts, which alone tell the truth. */
export class SubagentTracker {
  readonly #around: Surroundings;
  readonly #records: Map<string, Delegation>;
  readonly #running = new Map<string, Tracked>();
  /** Those that have been announced, and whose hook is still to come. */
  readonly #unheld = new Map<string, Tracked>();
  #begun = Promise.withResolvers<void>();
  /** As the CLI's hooks name it. */
  #sessionId = "";

  constructor(around: Surroundings) {
    this.#around = around;
    this.#records = new Map(around.earlier.map((record) => [record.id, record]));
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  recordOf(agentId: string | undefined): Delegation | undefined {
    return agentId ? [...this.#records.values()].findLast((record) => record.agentId === agentId) : undefined;
  }

  begin(start: SubagentStart): void {
    const { steering, parentModelId } = this.#around;
    const { agentId, toolId, name, type, task, inWorkflow } = start;
    // A subagent that gets another message starts again under the same id.
    const continued = this.recordOf(agentId);
    const parent = continued?.parentId ? this.#records.get(continued.parentId) : this.recordOf(start.parentAgentId);
    const id = continued?.id ?? (inWorkflow ? agentId : toolId ?? agentId);
    const tracked: Tracked = { id, agentId, mapper: new MessageMapper(), earlier: continued };
    if (inWorkflow) tracked.shownItems = new Map();
    this.#running.set(agentId, tracked);
    this.#unheld.set(agentId, tracked);
    this.#begun.resolve();
    this.#begun = Promise.withResolvers();

    let decision = steering.takeDecision(toolId);
    if (!decision) {
      const inherited = parent?.modelId ?? inWorkflow?.parentModelId ?? parentModelId();
      const { explain, settledModelId } = steering.explainer(
        type,
        inherited,
        inWorkflow || continued ? "request" : "agentFile",
      );
      decision = explain(inWorkflow?.modelId);
      tracked.explain = explain;
      // One that goes on because its own delegate has ended is no new launch.
      const isWoken = continued && (!toolId || toolId === continued.toolId);
      if (!isWoken) tracked.applicant = { modelId: inWorkflow?.modelId ?? settledModelId };
    }
    if (continued) this.#update(id, { status: "running", endedAt: undefined, failure: undefined });
    else {
      const { source, candidates, warning, levelWarning, requestedModel, wanted, startedAt } = decision;
      tracked.wanted = wanted;
      this.#put({
        id,
        agentId,
        toolId: toolId ?? start.promptId,
        parentId: parent?.id,
        name,
        type,
        harness: "claude",
        status: "running",
        task,
        startedAt,
        requestedModel,
        source,
        candidates,
        warning,
        levelWarning,
      });
    }
    if (!tracked.applicant) void this.#readUntil(tracked, ({ modelId }) => modelId !== undefined);
  }

  /** Every agent waits for this before its first request. One that no Agent call launched passes the guard here. */
  async hold(
    { agent_id: agentId, agent_type, session_id }: SubagentStartHookInput,
    signal: AbortSignal,
  ): Promise<void> {
    this.#sessionId = session_id;
    const { steering } = this.#around;
    const tracked = await this.#announced(agentId);
    if (!tracked) return void await steering.admitStarted({ agentId, name: agent_type }, signal);
    if (!tracked.applicant || tracked.ending) return;

    const { id, applicant } = tracked;
    tracked.isHeld = true;
    this.#update(id, { status: "queued" });
    const verdict = await steering.admitStarted({ agentId, name: this.#records.get(id)!.name, ...applicant }, signal);
    if (verdict === "denied") this.#update(id, { warning: problem("launchDenied") });
    if (verdict !== "allowed" || tracked.ending) return;
    tracked.isHeld = false;
    this.#update(id, { status: "running" });
    void this.#readUntil(tracked, ({ modelId }) => modelId !== undefined);
  }

  /** The model that an agent's delegates inherit. A subagent that fell back after a refusal passes on the one before. */
  async modelPassedOn({ agent_id: agentId, model }: PreToolUseHookInput): Promise<string | undefined> {
    const tracked = this.#running.get(agentId ?? "");
    if (!tracked || !model) return model;
    return (await this.#readUntil(tracked, ({ modelId }) => modelId === apiModelId(model)))?.refusedModelId ?? model;
  }

  message(message: SDKAssistantMessage | SDKUserMessage): void {
    const tracked = this.#running.get(message.agent_id ?? "") ??
      [...this.#running.values()].find(({ id }) => id === message.parent_tool_use_id);
    if (!tracked) return;
    for (const event of tracked.mapper.map(message)) {
      this.#around.emit({ ...event, delegationId: tracked.id });
      if (event.type === "item" && event.item.kind === "tool") {
        this.#update(tracked.id, { activity: event.item.name });
      }
    }
    if (message.type !== "assistant") return;
    if (!this.#around.hasTranscripts && !message.error) this.#update(tracked.id, { modelId: message.message.model });
    this.progressed(tracked.agentId);
  }

  /** It has done something, which its transcript will soon tell of. */
  progressed(agentId: string, activity?: string): void {
    const tracked = this.#running.get(agentId);
    if (!tracked || tracked.isHeld) return;
    if (activity && activity !== this.#records.get(tracked.id)!.activity) this.#update(tracked.id, { activity });
    tracked.refresh ??= setTimeout(() => {
      tracked.refresh = undefined;
      void this.#readUntil(tracked, () => true);
    }, USAGE_REFRESH_MS);
  }

  async end(agentId: string, status: "completed" | "failed" | "stopped", summary = ""): Promise<void> {
    const tracked = this.#running.get(agentId);
    if (!tracked || tracked.ending) return;
    const ending = tracked.ending = {
      status,
      endedAt: Date.now(),
      ...status === "completed" && { result: summary },
      ...status === "failed" && { failure: problem("delegateFailed", summary) },
    };
    const read = tracked.isHeld ? undefined : await this.#readUntil(
      tracked,
      (read) => status === "stopped" ? !!read.modelId : read.status !== "interrupted",
    );
    // A skill's summary is only its name.
    this.#finish(tracked, {
      ...ending,
      ...status === "completed" && read?.result !== undefined && { result: read.result },
    });
  }

  /** The CLI has gone, and its subagents with it. */
  cutOff(): void {
    for (const tracked of this.#running.values()) {
      this.#finish(tracked, tracked.ending ?? { status: "interrupted", endedAt: Date.now() });
    }
  }

  async #announced(agentId: string): Promise<Tracked | undefined> {
    const timeUp = delay(ANNOUNCEMENT_MS, "time up", { ref: false });
    while (!this.#unheld.has(agentId) && await Promise.race([this.#begun.promise, timeUp]) !== "time up");
    const tracked = this.#unheld.get(agentId);
    this.#unheld.delete(agentId);
    return tracked;
  }

  #put(delegation: Delegation): void {
    this.#records.set(delegation.id, delegation);
    this.#around.emit({ type: "delegation", delegation });
  }

  #update(id: string, patch: Partial<Delegation>): void {
    this.#put({ ...this.#records.get(id)!, ...patch });
  }

  #finish(tracked: Tracked, end: Partial<Delegation>): void {
    clearTimeout(tracked.refresh);
    if (this.#running.get(tracked.agentId) !== tracked) return;
    this.#running.delete(tracked.agentId);
    this.#update(tracked.id, { ...end, activity: undefined });
  }

  /** Takes what the transcript says into the record, again and again until `isEnough` or the CLI has had its time. */
  async #readUntil(
    tracked: Tracked,
    isEnough: (read: SubagentRun) => boolean,
  ): Promise<SubagentRun | undefined> {
    for (let poll = 0; this.#around.hasTranscripts && poll < FLUSH_POLLS; poll++) {
      const read = await this.#read(tracked).catch(() => undefined);
      const record = this.#records.get(tracked.id);
      if (!record || !isActive(record)) return;
      const { earlier, explain } = tracked;
      const isCurrent = read && (!earlier || (read.endedAt ?? 0) > (earlier.endedAt ?? 0));
      if (isCurrent && read.modelId) {
        const { modelId, thinkingLevel, usage, firstModelId = modelId } = read;
        // One that goes on with the model that it had keeps its reason for it.
        const { source, candidates, warning: known, levelWarning } =
          firstModelId !== earlier?.modelId && explain?.(firstModelId) ||
          record;
        const warning = firstModelId !== modelId
          ? problem("delegateFellBack", firstModelId, modelId)
          : known ?? this.#difference(tracked, modelId);
        this.#update(tracked.id, {
          source,
          candidates,
          modelId,
          thinkingLevel,
          usage,
          warning,
          levelWarning,
          ...tracked.shownItems && { task: read.task },
        });
      }
      if (isCurrent && isEnough(read)) return read;
      await delay(FLUSH_POLL_MS);
    }
  }

  async #read({ id, agentId, shownItems }: Tracked): Promise<SubagentRun | undefined> {
    // The file moves with its session, into a worktree's folder and back.
    const file = findSubagentTranscript(this.#around.place, this.#sessionId, agentId);
    if (!file) return undefined;
    const run = await readSubagentRun(file);
    for (const item of shownItems ? await readItemsAfterTask(file) : []) {
      const json = JSON.stringify(item);
      if (shownItems!.get(item.id) !== json) this.#around.emit({ type: "item", item, delegationId: id });
      shownItems!.set(item.id, json);
    }
    return run;
  }

  #difference({ wanted }: Tracked, modelId: string): Problem | undefined {
    if (!wanted) return undefined;
    const expected = findModel(this.#around.models, wanted)?.resolvedId ?? wanted;
    return modelId.toLowerCase().includes(apiModelId(expected).toLowerCase())
      ? undefined
      : problem("modelDiffers", wanted, modelId);
  }
}
