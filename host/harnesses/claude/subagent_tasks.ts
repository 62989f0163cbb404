import type {
  SDKTaskNotificationMessage,
  SDKTaskProgressMessage,
  SDKTaskStartedMessage,
} from "@anthropic-ai/claude-agent-sdk";
import { apiModelId } from "./claude_cli.ts";
import { DEFAULT_TYPE } from "./subagent_steering.ts";
import type { SubagentTracker } from "./subagent_tracker.ts";

/** One agent in a workflow's progress, which the SDK's types leave out. */
interface AgentProgress {
  type: string;
  /** Its place in the run, which a second attempt takes over under a new id. */
  index: number;
  label: string;
  /** Absent while it waits for its turn. */
  agentId?: string;
  agentType?: string;
  model?: string;
  state: string;
  promptPreview?: string;
  lastToolName?: string;
  resultPreview?: string;
  error?: string;
}

interface WorkflowRun {
  task: SDKTaskStartedMessage;
  /** What the agent that started it ran on then. */
  parentModelId?: string;
  /** The ids of its running agents, by their place. */
  agents: Map<number, string>;
}

const WORKFLOW_TYPE = "workflow-subagent";
const STOPPED = /^(skipped|stopped)/i;

/** Reads starts and ends from the CLI's tasks. A subagent is a task; a workflow's agents are only in its progress. */
export class SubagentTasks {
  readonly #tracker: Pick<SubagentTracker, "begin" | "progressed" | "end">;
  readonly #runs = new Map<string, WorkflowRun>();

  constructor(tracker: Pick<SubagentTracker, "begin" | "progressed" | "end">) {
    this.#tracker = tracker;
  }

  started(task: SDKTaskStartedMessage, turn: { modelId?: string; promptId?: string }): void {
    const { task_id, task_type } = task;
    if (task_type === "local_workflow") {
      this.#runs.set(task_id, { task, parentModelId: turn.modelId, agents: new Map() });
    }
    if (task_type !== "local_agent") return;
    this.#tracker.begin({
      agentId: task_id,
      toolId: task.tool_use_id,
      promptId: turn.promptId,
      parentAgentId: task.parent_task_id,
      name: task.description,
      type: task.subagent_type ?? DEFAULT_TYPE,
      task: task.prompt ?? "",
    });
  }

  progressed(message: SDKTaskProgressMessage & { workflow_progress?: AgentProgress[] }): void {
    const run = this.#runs.get(message.task_id);
    if (!run) return;
    for (const agent of message.workflow_progress ?? []) {
      if (agent.type === "workflow_agent" && agent.agentId) this.#follow(run, agent, agent.agentId);
    }
    for (const agentId of run.agents.values()) this.#tracker.progressed(agentId);
  }

  ended({ task_id, status, summary }: SDKTaskNotificationMessage): void {
    void this.#tracker.end(task_id, status, summary);
    for (const agentId of this.#runs.get(task_id)?.agents.values() ?? []) void this.#tracker.end(agentId, "stopped");
    this.#runs.delete(task_id);
  }

  #follow({ task, parentModelId, agents }: WorkflowRun, agent: AgentProgress, agentId: string): void {
    const { index, state, error = "" } = agent;
    const running = agents.get(index);
    if (running && running !== agentId) void this.#tracker.end(running, "stopped");
    if (state === "done" || state === "error") {
      agents.delete(index);
      if (running !== agentId) return;
      if (state === "done") return void this.#tracker.end(agentId, "completed", agent.resultPreview);
      return void this.#tracker.end(agentId, STOPPED.test(error) ? "stopped" : "failed", error);
    }
    if (running === agentId) return this.#tracker.progressed(agentId, agent.lastToolName);
    agents.set(index, agentId);
    this.#tracker.begin({
      agentId,
      toolId: task.tool_use_id,
      parentAgentId: task.parent_task_id,
      name: agent.label,
      type: agent.agentType ?? WORKFLOW_TYPE,
      task: agent.promptPreview ?? "",
      inWorkflow: { modelId: agent.model && apiModelId(agent.model), parentModelId },
    });
  }
}
