import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Delegation } from "../../../protocol/delegation.ts";
import type { Item } from "../../../protocol/items.ts";
import type { ModelSource } from "../../../protocol/models.ts";
import { problem } from "../../../protocol/problem.ts";
import { reduceItems } from "../../../protocol/reducer.ts";
import { Pacer } from "../../../store/pacer.ts";
import { textOf } from "./entry.ts";
import { MessageMapper } from "./message_mapper.ts";
import { predatesSubagentFolder, readInlineSubagents } from "./old_subagents.ts";
import { readRuns } from "./read_page.ts";
import { namesIn, subagentFile, subagentFolder, workflowFolders } from "./store_paths.ts";
import { type Launches, readLaunches } from "./stored_launches.ts";
import { readSubagentRun, type SubagentRun, subagentRunOf } from "./subagent_run.ts";

/** The file that the CLI keeps beside a subagent's transcript. */
interface AgentMeta {
  toolUseId?: string;
  agentType?: string;
  description?: string;
  /** What the launch asked for after hooks, where it named a model. */
  model?: string;
}

interface StoredSubagent {
  agentId: string;
  meta: AgentMeta;
  readRun(): Promise<SubagentRun>;
}

function agentIdsIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => /^agent-(.+)\.jsonl$/.exec(name)?.[1] ?? []);
}

async function subagentsInFiles(path: string, agentIds: string[]): Promise<StoredSubagent[]> {
  const subagents: StoredSubagent[] = [];
  for (const agentId of new Set(agentIds)) {
    const file = subagentFile(path, agentId);
    if (!file) continue;
    const metaFile = file.replace(/\.jsonl$/, ".meta.json");
    const meta = await readFile(metaFile, "utf8").then(JSON.parse).then(Object, () => ({}));
    subagents.push({ agentId, meta, readRun: () => readSubagentRun(file) });
  }
  return subagents;
}

/** Nothing but its task ties one of these to its call: the first with that task which was not refused outright. */
async function subagentsInline(path: string, { calls, reports }: Launches): Promise<StoredSubagent[]> {
  const unclaimed = new Map(calls);
  return [...await readInlineSubagents(path)].map(([agentId, rows]) => {
    const task = textOf(rows[0]!.message?.content);
    const startedAt = Date.parse(rows[0]!.timestamp ?? "");
    const [toolUseId = ""] = unclaimed.entries()
      .find(([id, { input }]) => input.prompt === task && !((reports.get(id)?.at ?? Infinity) < startedAt)) ?? [];
    unclaimed.delete(toolUseId);
    return { agentId, meta: { toolUseId }, readRun: () => subagentRunOf(rows) };
  });
}

function provenSource(type: string, requested?: string, meta?: AgentMeta, modelId?: string): ModelSource | undefined {
  if (type === "fork") return "fork";
  return requested && meta?.model === requested && modelId?.includes(requested) ? "request" : undefined;
}

/** A subagent's own rows may not say how it ended. Its caller's report counts, unless it went on after that. */
function withOutcome(run: SubagentRun, { reports }: Launches, ids: string[]): SubagentRun {
  const report = ids.map((id) => reports.get(id)).find((each) => each && each.at >= (run.endedAt ?? 0));
  if (run.status !== "interrupted" || !report) return run;
  return { ...run, status: report.status, ...report.result && { result: report.result } };
}

/** Rebuilds the records of a session's subagents from its transcripts, in launch order. None of them is running. */
export async function readDelegations(path: string): Promise<Delegation[]> {
  const agentIds = agentIdsIn(subagentFolder(path));
  const runByAgent = new Map(
    workflowFolders(path).flatMap((folder) => agentIdsIn(folder).map((agentId) => [agentId, basename(folder)])),
  );
  const isOld = predatesSubagentFolder(path);
  if (agentIds.length + runByAgent.size === 0 && !isOld) return [];
  const launches = await readLaunches(path, agentIds);
  const { calls, toolIdByAgent } = launches;
  const subagents = [
    ...await subagentsInFiles(path, [...agentIds, ...runByAgent.keys(), ...toolIdByAgent.keys()]),
    ...isOld ? await subagentsInline(path, launches) : [],
  ];
  for (const { agentId, meta } of subagents) if (meta.toolUseId) toolIdByAgent.set(agentId, meta.toolUseId);

  const pacer = new Pacer();
  const records: Delegation[] = [];
  for (const { agentId, meta, readRun } of subagents) {
    const ownCall = toolIdByAgent.get(agentId);
    // A workflow's agent, and a skill that the user typed, have no call of their own.
    const id = ownCall ?? (meta.agentType && agentId);
    if (!id) continue;
    const toolId = ownCall ?? launches.toolIdByRun.get(runByAgent.get(agentId) ?? "");
    if (pacer.isDue) await pacer.pause();
    const { firstModelId, ...run } = withOutcome(await readRun(), launches, [agentId, id]);
    const { input = {}, madeAt } = calls.get(id) ?? {};
    const callerId = toolId && calls.get(toolId)?.callerId;
    const type = meta.agentType ?? input.subagent_type ?? "general-purpose";
    const parentId = callerId && toolIdByAgent.get(callerId);
    const { modelId } = run;
    const fellBack = firstModelId && modelId && firstModelId !== modelId;
    const source = fellBack ? "harness" : provenSource(type, input.model, meta, modelId);
    records.push({
      ...run,
      id,
      toolId,
      agentId,
      harness: "claude",
      type,
      name: input.description ?? meta.description ?? (input.skill ? `/${input.skill}` : type),
      task: input.prompt ?? run.task,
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

export async function readItemsAfterTask(file: string): Promise<Item[]> {
  const items = (await Array.fromAsync(readRuns(file))).reverse().flatMap((run) => run.items);
  return items.slice(items[0]?.kind === "prompt" ? 1 : 0);
}

/** A subagent's conversation, without its task. */
export async function readSubagentItems(path: string, agentId: string): Promise<Item[] | undefined> {
  const file = subagentFile(path, agentId);
  if (file) return await readItemsAfterTask(file);
  const rows = predatesSubagentFolder(path) ? (await readInlineSubagents(path)).get(agentId) : undefined;
  const mapper = new MessageMapper();
  return rows?.flatMap((entry) => mapper.map(entry)).reduce(reduceItems, []);
}
