import { setTimeout as delay } from "node:timers/promises";
import type {
  SDKAssistantMessage,
  SDKTaskNotificationMessage,
  SDKTaskStartedMessage,
  SDKUserMessage,
} from "@anthropic-ai/claude-agent-sdk";
import type { Host } from "../../host.ts";
import { type Delegation, isActive } from "../../protocol/delegation.ts";
import { type Problem, problem } from "../../protocol/problem.ts";
import { findModel } from "../../rules/models.ts";
import type { Session } from "../../sessions/session.ts";
import { apiModelId } from "./claude_cli.ts";
import type { SubagentSteering } from "./subagent_steering.ts";
import { MessageMapper } from "./transcript/message_mapper.ts";
import { findTranscript, subagentTranscript } from "./transcript/store_paths.ts";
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
  ending?: true;
}

/** Keeps the records of one CLI's subagents. Model and level come from their transcripts, which alone tell the truth. */
export class SubagentTracker {
  readonly #host: Host;
  readonly #session: Session;
  readonly #steering: SubagentSteering;
  readonly #running = new Map<string, Tracked>();
  #transcript?: string;

  constructor(host: Host, session: Session, steering: SubagentSteering) {
    this.#host = host;
    this.#session = session;
    this.#steering = steering;
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  recordOf(agentId: string | undefined): Delegation | undefined {
    return agentId ? this.#session.delegations.all.findLast((record) => record.agentId === agentId) : undefined;
  }

  started(task: SDKTaskStartedMessage): void {
    if (task.task_type !== "local_agent") return;
    const { delegations } = this.#session;
    const agentId = task.task_id;
    // A subagent that gets another message starts again under the same id.
    const continued = this.recordOf(agentId);
    const id = continued?.id ?? task.tool_use_id ?? agentId;
    const tracked: Tracked = { id, agentId, mapper: new MessageMapper() };
    this.#running.set(agentId, tracked);
    const parent = continued?.parentId ? delegations.get(continued.parentId) : this.recordOf(task.parent_task_id);
    const { source, candidates, warning, requestedModel, wanted, startedAt } = this.#steering.takeDecision(
      id,
      task.subagent_type,
      parent,
    );
    if (continued) {
      Object.assign(tracked, { earlier: continued, newReason: { source, candidates, warning } });
      delegations.update(id, { status: "running", endedAt: undefined, failure: undefined });
      return void this.#readUntil(tracked, () => true);
    }
    tracked.wanted = wanted;
    delegations.put({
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
      this.#session.emit({ ...event, delegationId: tracked.id });
      if (event.type === "item" && event.item.kind === "tool") {
        this.#session.delegations.update(tracked.id, { activity: event.item.name });
      }
    }
    if (message.type !== "assistant") return;

    tracked.refresh ??= setTimeout(() => {
      tracked.refresh = undefined;
      void this.#readUntil(tracked, () => true);
    }, USAGE_REFRESH_MS);
  }

  async ended({ task_id, status, summary }: SDKTaskNotificationMessage): Promise<void> {
    const tracked = this.#running.get(task_id);
    if (!tracked) return;
    const endedAt = Date.now();
    tracked.ending = true;
    const read = await this.#readUntil(
      tracked,
      (read) => status === "stopped" ? !!read.modelId : read.status !== "interrupted",
    );
    this.#finish(tracked, {
      status,
      endedAt,
      // A skill's summary is only its name.
      ...status === "completed" && { result: read?.result ?? summary },
      ...status === "failed" && { failure: problem("delegateFailed", summary) },
    });
  }

  /** The CLI has gone, and its subagents with it. */
  cutOff(): void {
    for (const tracked of this.#running.values()) {
      if (!tracked.ending) this.#finish(tracked, { status: "interrupted", endedAt: Date.now() });
    }
  }

  #finish(tracked: Tracked, end: Partial<Delegation>): void {
    clearTimeout(tracked.refresh);
    if (this.#running.get(tracked.agentId) !== tracked) return;
    this.#running.delete(tracked.agentId);
    this.#session.delegations.update(tracked.id, { ...end, activity: undefined });
  }

  /** Takes what the transcript says into the record, again and again until `isEnough` or the CLI has had its time. */
  async #readUntil(
    tracked: Tracked,
    isEnough: (read: SubagentRun) => boolean,
  ): Promise<SubagentRun | undefined> {
    for (let poll = 0; poll < FLUSH_POLLS; poll++) {
      this.#transcript ??= findTranscript(this.#host, this.#session.id);
      const read = this.#transcript
        ? await readSubagentRun(subagentTranscript(this.#transcript, tracked.agentId)).catch(() => undefined)
        : undefined;
      const record = this.#session.delegations.get(tracked.id);
      if (!record || !isActive(record)) return;
      const { earlier, newReason } = tracked;
      const isCurrent = read && (!earlier || (read.endedAt ?? 0) > (earlier.endedAt ?? 0));
      if (isCurrent && read.modelId) {
        const { modelId, thinkingLevel, usage, firstModelId = modelId } = read;
        const reason = firstModelId === earlier?.modelId ? undefined : newReason;
        const warning = firstModelId !== modelId
          ? problem("delegateFellBack", firstModelId, modelId)
          : (reason ?? record).warning ?? this.#difference(tracked, modelId);
        this.#session.delegations.update(tracked.id, { ...reason, modelId, thinkingLevel, usage, warning });
      }
      if (isCurrent && isEnough(read)) return read;
      await delay(FLUSH_POLL_MS);
    }
  }

  #difference({ wanted }: Tracked, modelId: string): Problem | undefined {
    if (!wanted) return undefined;
    const expected = findModel(this.#host.catalog.current.models, wanted)?.resolvedId ?? wanted;
    return modelId.toLowerCase().includes(apiModelId(expected).toLowerCase())
      ? undefined
      : problem("modelDiffers", wanted, modelId);
  }
}
