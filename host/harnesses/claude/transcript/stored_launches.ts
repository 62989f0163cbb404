import type { DelegationStatus } from "../../../protocol/delegation.ts";
import { LineFile } from "../../../store/line_file.ts";
import { Pacer } from "../../../store/pacer.ts";
import { type Entry, tagged, textOf, toolCallsOf, toolResultsOf } from "./entry.ts";
import { entriesMentioning } from "./parse_line.ts";
import { subagentTranscript } from "./store_paths.ts";

interface AgentCall {
  input: { description?: string; prompt?: string; subagent_type?: string; model?: string; skill?: string };
  /** The agent that made the call; absent for the session itself. */
  callerId?: string;
  madeAt: number;
}

/** What a caller was told of a subagent's end. */
interface Report {
  status: DelegationStatus;
  result?: string;
  at: number;
}

/** What the callers' transcripts say of their subagents. */
export interface Launches {
  calls: Map<string, AgentCall>;
  toolIdByAgent: Map<string, string>;
  /** The latest call of each workflow run. */
  toolIdByRun: Map<string, string>;
  /** By the agent's id for one in the background, else by the call's. */
  reports: Map<string, Report>;
}

const AGENT_TOOLS = ["Agent", "Task", "Skill", "Workflow"];
const LAUNCH_MARKS = [
  ...AGENT_TOOLS.map((name) => `"name":"${name}"`),
  '"async_launched"',
  '"status":"completed"',
  '"status":"forked"',
  '"totalDurationMs"',
  '"is_error":true',
  "<task-id>",
];
const NOTIFIED_STATUSES: Record<string, DelegationStatus> = {
  completed: "completed",
  failed: "failed",
  killed: "stopped",
  stopped: "stopped",
};

function takeIn({ calls, toolIdByAgent, toolIdByRun, reports }: Launches, entry: Entry, callerId?: string): void {
  const at = Date.parse(entry.timestamp ?? "") || 0;
  for (const { id = "", name = "", input = {} } of toolCallsOf(entry)) {
    // A fork's transcript repeats the call that started it.
    if (AGENT_TOOLS.includes(name) && !calls.has(id)) calls.set(id, { input, callerId, madeAt: at });
  }

  const [answer] = toolResultsOf(entry);
  if (answer?.tool_use_id && calls.has(answer.tool_use_id)) {
    const { agentId, runId, content, status = "completed" } = entry.toolUseResult ?? {};
    if (agentId) toolIdByAgent.set(agentId, answer.tool_use_id);
    if (runId) toolIdByRun.set(runId, answer.tool_use_id);
    if (answer.is_error) reports.set(answer.tool_use_id, { status: "interrupted", at });
    else if (status === "completed" && content) {
      reports.set(answer.tool_use_id, { status, result: textOf(content), at });
    }
  }

  if (entry.type === "assistant" || answer) return;
  const notification = textOf(entry.content ?? entry.attachment?.prompt ?? entry.message?.content);
  // What follows the summary is the subagent's own text.
  const header = notification.split("<summary>")[0]!;
  const status = NOTIFIED_STATUSES[tagged(header, "status") ?? ""];
  const result = status === "completed" ? tagged(notification, "result") : undefined;
  if (status) reports.set(tagged(header, "task-id") ?? "", { status, result, at });
}

/** Reads a session's transcript and those of its subagents, which may have launched more. */
export async function readLaunches(path: string, agentIds: string[]): Promise<Launches> {
  const launches: Launches = { calls: new Map(), toolIdByAgent: new Map(), toolIdByRun: new Map(), reports: new Map() };
  const pacer = new Pacer();
  for (const callerId of [undefined, ...agentIds]) {
    using file = new LineFile(callerId ? subagentTranscript(path, callerId) : path);
    for (const line of file.forward()) {
      if (pacer.isDue) await pacer.pause();
      for (const entry of entriesMentioning([line], LAUNCH_MARKS)) takeIn(launches, entry, callerId);
    }
  }
  return launches;
}
