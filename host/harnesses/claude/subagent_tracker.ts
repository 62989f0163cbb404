import { setTimeout as delay } from "node:timers/promises";
import type {
  SDKAssistantMessage,
  SDKTaskNotificationMessage,
  SDKTaskStartedMessage,
  SDKUserMessage,
} from "@anthropic-ai/claude-agent-sdk";
import { type Delegation, isActive } from "../../protocol/delegation.ts";
import type { ModelEntry } from "../../protocol/models.ts";
import { type Problem, problem } from "../../protocol/problem.ts";
import { findModel } from "../../rules/models.ts";
import type { AgentEvent } from "../harness.ts";
import { apiModelId } from "./claude_cli.ts";
import type { SubagentSteering } from "./subagent_steering.ts";
import { MessageMapper } from "./transcript/message_mapper.ts";
import { subagentTranscript } from "./transcript/store_paths.ts";
import { readSubagentRun, type SubagentRun } from "./transcript/subagent_run.ts";

/** The CLI writes transcripts in batches, a moment after the messages that announce them. */
const FLUSH_POLL_MS = 60;
const FLUSH_POLLS = 40;
const USAGE_REFRESH_MS = 1000;

interface Tracked {
  id: string;
  agentId: string;
  mapper: MessageMapper;
  wanted?: string;
  /** Set for a subagent that goes on after it had ended: until when it ran before, and on what. */
  earlier?: Pick<Delegation, "endedAt" | "modelId">;
  /** Why it runs on another model than before, should it do so. */
  newReason?: Pick<Delegation, "source" | "candidates" | "warning">;
  refresh?: ReturnType<typeof setTimeout>;
  /** How it has ended, while its transcript is still awaited. */
  ending?: Partial<Delegation>;
}

interface Surroundings {
  steering: Pick<SubagentSteering, "takeDecision">;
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
  /** The session's transcript, as the CLI's hooks name it. */
  transcriptPath?: string;
  readonly #around: Surroundings;
  readonly #records: Map<string, Delegation>;
  readonly #running = new Map<string, Tracked>();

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

  started(task: SDKTaskStartedMessage): void {
    if (task.task_type !== "local_agent") return;
    const agentId = task.task_id;
    // A subagent that gets another message starts again under the same id.
    const continued = this.recordOf(agentId);
    const id = continued?.id ?? task.tool_use_id ?? agentId;
    const tracked: Tracked = { id, agentId, mapper: new MessageMapper() };
    this.#running.set(agentId, tracked);
    const parent = continued?.parentId ? this.#records.get(continued.parentId) : this.recordOf(task.parent_task_id);
    const { source, candidates, warning, requestedModel, wanted, startedAt } = this.#around.steering.takeDecision(
      id,
      task.subagent_type,
      parent ?? { modelId: this.#around.parentModelId() },
    );
    if (continued) {
      Object.assign(tracked, { earlier: continued, newReason: { source, candidates, warning } });
      this.#update(id, { status: "running", endedAt: undefined, failure: undefined });
      return void this.#readUntil(tracked, () => true);
    }
    tracked.wanted = wanted;
    this.#put({
      id,
      agentId,
      toolId: task.tool_use_id,
      parentId: parent?.id,
      name: task.description,
      type: task.subagent_type ?? "general-purpose",
      harness: "claude",
      status: "running",
      task: task.prompt ?? "",
      startedAt,
      requestedModel,
      source,
      candidates,
      warning,
    });
    void this.#readUntil(tracked, ({ modelId }) => modelId !== undefined);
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

    tracked.refresh ??= setTimeout(() => {
      tracked.refresh = undefined;
      void this.#readUntil(tracked, () => true);
    }, USAGE_REFRESH_MS);
  }

  async ended({ task_id, status, summary }: SDKTaskNotificationMessage): Promise<void> {
    const tracked = this.#running.get(task_id);
    if (!tracked) return;
    const ending = tracked.ending = {
      status,
      endedAt: Date.now(),
      ...status === "completed" && { result: summary },
      ...status === "failed" && { failure: problem("delegateFailed", summary) },
    };
    const read = await this.#readUntil(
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
      const read = this.transcriptPath
        ? await readSubagentRun(subagentTranscript(this.transcriptPath, tracked.agentId)).catch(() => undefined)
        : undefined;
      const record = this.#records.get(tracked.id);
      if (!record || !isActive(record)) return;
      const { earlier, newReason } = tracked;
      const isCurrent = read && (!earlier || (read.endedAt ?? 0) > (earlier.endedAt ?? 0));
      if (isCurrent && read.modelId) {
        const { modelId, thinkingLevel, usage, firstModelId = modelId } = read;
        const reason = firstModelId === earlier?.modelId ? undefined : newReason;
        const warning = firstModelId !== modelId
          ? problem("delegateFellBack", firstModelId, modelId)
          : (reason ?? record).warning ?? this.#difference(tracked, modelId);
        this.#update(tracked.id, { ...reason, modelId, thinkingLevel, usage, warning });
      }
      if (isCurrent && isEnough(read)) return read;
      await delay(FLUSH_POLL_MS);
    }
  }

  #difference({ wanted }: Tracked, modelId: string): Problem | undefined {
    if (!wanted) return undefined;
    const expected = findModel(this.#around.models, wanted)?.resolvedId ?? wanted;
    return modelId.toLowerCase().includes(apiModelId(expected).toLowerCase())
      ? undefined
      : problem("modelDiffers", wanted, modelId);
  }
}
