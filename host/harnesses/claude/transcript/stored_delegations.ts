import { existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { Delegation, DelegationStatus } from "../../../protocol/delegation.ts";
import type { ModelSource } from "../../../protocol/models.ts";
import { problem } from "../../../protocol/problem.ts";
import { LineFile } from "../../../store/line_file.ts";
import { Pacer } from "../../../store/pacer.ts";
import { tagged, textOf, toolCallsOf, toolResultsOf } from "./entry.ts";
import { entriesMentioning } from "./parse_line.ts";
import { subagentFolder, subagentTranscript } from "./store_paths.ts";
import { readSubagentRun } from "./subagent_run.ts";

/** The file that the CLI keeps beside a subagent's transcript. */
interface AgentMeta {
  toolUseId?: string;
  agentType?: string;
  description?: string;
  /** What the launch asked for after hooks, where it named a model. */
  model?: string;
}

interface AgentCall {
  input: { description?: string; prompt?: string; subagent_type?: string; model?: string };
  /** The agent that made the call; absent for the session itself. */
  callerId?: string;
  madeAt: number;
}

/** What the callers' transcripts say of their subagents. */
interface Launches {
  calls: Map<string, AgentCall>;
  toolIdByAgent: Map<string, string>;
  statusByAgent: Map<string, DelegationStatus>;
}

const AGENT_TOOLS = ["Agent", "Task"];
const LAUNCH_MARKS = [
  ...AGENT_TOOLS.map((name) => `"name":"${name}"`),
  '"async_launched"',
  '"status":"completed"',
  "<task-id>",
];
const NOTIFIED_STATUSES: Record<string, DelegationStatus> = {
  completed: "completed",
  failed: "failed",
  killed: "stopped",
  stopped: "stopped",
};

function agentIdsOf(path: string): string[] {
  const folder = subagentFolder(path);
  return existsSync(folder) ? readdirSync(folder).flatMap((name) => /^agent-(.+)\.jsonl$/.exec(name)?.[1] ?? []) : [];
}

function readMeta(path: string, agentId: string): Promise<AgentMeta> {
  const metaPath = subagentTranscript(path, agentId).replace(/\.jsonl$/, ".meta.json");
  return readFile(metaPath, "utf8").then(JSON.parse).then(Object, () => ({}));
}

async function readLaunches(path: string, agentIds: string[]): Promise<Launches> {
  const launches: Launches = { calls: new Map(), toolIdByAgent: new Map(), statusByAgent: new Map() };
  const pacer = new Pacer();
  for (const callerId of [undefined, ...agentIds]) {
    using file = new LineFile(callerId ? subagentTranscript(path, callerId) : path);
    for (const line of file.forward()) {
      if (pacer.isDue) await pacer.pause();
      for (const entry of entriesMentioning([line], LAUNCH_MARKS)) {
        for (const { id = "", name = "", input = {} } of toolCallsOf(entry)) {
          // A fork's transcript repeats the call that started it.
          if (!AGENT_TOOLS.includes(name) || launches.calls.has(id)) continue;
          launches.calls.set(id, { input, callerId, madeAt: Date.parse(entry.timestamp ?? "") || 0 });
        }
        const agentId = entry.toolUseResult?.agentId;
        const toolId = toolResultsOf(entry)[0]?.tool_use_id;
        if (agentId && toolId && launches.calls.has(toolId)) launches.toolIdByAgent.set(agentId, toolId);

        if (entry.type === "assistant" || toolId) continue;
        const notification = textOf(entry.content ?? entry.attachment?.prompt ?? entry.message?.content);
        // What follows the summary is the subagent's own text.
        const header = notification.split("<summary>")[0]!;
        const status = NOTIFIED_STATUSES[tagged(header, "status") ?? ""];
        if (status) launches.statusByAgent.set(tagged(header, "task-id") ?? "", status);
      }
    }
  }
  return launches;
}

function provenSource(type: string, requested?: string, meta?: AgentMeta, modelId?: string): ModelSource | undefined {
  if (type === "fork") return "fork";
  return requested && meta?.model === requested && modelId?.includes(requested) ? "request" : undefined;
}

/** Rebuilds the records of a session's subagents from its transcripts, in launch order. None of them is running. */
export async function readDelegations(path: string): Promise<Delegation[]> {
  const agentIds = agentIdsOf(path);
  if (agentIds.length === 0) return [];
  const { calls, toolIdByAgent, statusByAgent } = await readLaunches(path, agentIds);
  const metas = new Map<string, AgentMeta>();
  for (const agentId of agentIds) {
    const meta = await readMeta(path, agentId);
    metas.set(agentId, meta);
    if (meta.toolUseId) toolIdByAgent.set(agentId, meta.toolUseId);
  }

  const pacer = new Pacer();
  const records: Delegation[] = [];
  for (const [agentId, meta] of metas) {
    const id = toolIdByAgent.get(agentId);
    if (!id) continue;
    if (pacer.isDue) await pacer.pause();
    const { firstModelId, ...run } = await readSubagentRun(subagentTranscript(path, agentId));
    const { input = {}, callerId, madeAt } = calls.get(id) ?? {};
    const type = meta.agentType ?? input.subagent_type ?? "general-purpose";
    const parentId = callerId && toolIdByAgent.get(callerId);
    const { modelId } = run;
    const fellBack = firstModelId && modelId && firstModelId !== modelId;
    const source = fellBack ? "harness" : provenSource(type, input.model, meta, modelId);
    records.push({
      ...run,
      id,
      toolId: id,
      agentId,
      harness: "claude",
      type,
      name: input.description ?? meta.description ?? type,
      task: input.prompt ?? run.task,
      status: run.status === "interrupted" ? statusByAgent.get(agentId) ?? run.status : run.status,
      startedAt: madeAt || run.startedAt,
      candidates: [],
      ...parentId && { parentId },
      ...input.model && { requestedModel: input.model },
      ...source && { source },
      ...fellBack && { warning: problem("delegateFellBack", firstModelId, modelId) },
    });
  }
  const callOrder = [...calls.keys()];
  return records.sort((a, b) => a.startedAt - b.startedAt || callOrder.indexOf(a.id) - callOrder.indexOf(b.id));
}
