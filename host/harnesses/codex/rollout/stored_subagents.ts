import { statSync } from "node:fs";
import type { Delegation } from "../../../protocol/delegation.ts";
import { problem } from "../../../protocol/problem.ts";
import { withoutErrorBody } from "../../api_error.ts";
import { Pacer } from "../../../store/pacer.ts";
import { addUsage } from "../../../protocol/delegation.ts";
import { spawnOf } from "../items.ts";
import { thinkingLevelOf } from "../models.ts";
import { type SpawnArguments, startRecord } from "../subagent_record.ts";
import { parseObject, type Row, rowsMentioning, storedUsage, timeOf } from "./rows.ts";
import { linesForward, type RolloutStore, type Segment } from "./store.ts";
import { storedItemOf, toThreadItem } from "./stored_items.ts";

export function segmentsOfThread(store: RolloutStore, threadId: string): Segment[] | undefined {
  const file = store.threads.get(threadId);
  return file && store.segmentsOf(file, statSync(file.path).size);
}

/** A thread's own rows with one of these words. A subagent's file begins with a copy of its parent's. */
async function ownRows(segments: Segment[], words: string[]): Promise<Row[]> {
  const pacer = new Pacer();
  const rows: Row[] = [];
  for (const line of linesForward(segments)) {
    if (pacer.isDue) await pacer.pause();
    const [row] = rowsMentioning([line], words);
    if (row && (row.ordinal ?? Infinity) >= (line.segment.header.subagent_history_start_ordinal ?? 0)) rows.push(row);
  }
  return rows;
}

/** What a subagent's own rollout says of it. */
async function readOutcome(segments: Segment[]): Promise<Partial<Delegation>> {
  const outcome: Partial<Delegation> = {};
  let hasRecords = false;
  for (
    const row of await ownRows(segments, ["turn_context", "token_", "task_started", "task_complete", "turn_aborted"])
  ) {
    const { type, model, effort, error, last_agent_message, usage, info } = row.payload;
    outcome.endedAt = timeOf(row);
    if (row.type === "turn_context") {
      Object.assign(outcome, { modelId: model }, effort && { thinkingLevel: thinkingLevelOf(effort) });
    }
    if (row.type === "token_usage_record") {
      outcome.usage = addUsage(hasRecords ? outcome.usage : undefined, storedUsage(usage));
      hasRecords = true;
    }
    if (type === "token_count" && info && !hasRecords) outcome.usage = storedUsage(info.total_token_usage);
    if (type === "task_started") {
      Object.assign(outcome, { status: "interrupted", result: undefined, failure: undefined });
    }
    if (type === "turn_aborted") outcome.status = "stopped";
    if (type !== "task_complete") continue;
    outcome.status = error ? "failed" : "completed";
    outcome.result = last_agent_message ?? undefined;
    outcome.failure = error ? problem("harnessFailed", "Codex", withoutErrorBody(error.message ?? "")) : undefined;
  }
  return outcome;
}

/** The records of a thread's subagents and of theirs, in launch order. */
export async function readSubagents(
  store: RolloutStore,
  segments: Segment[],
  above: string[] = [],
): Promise<Delegation[]> {
  const records: Delegation[] = [];
  const calls = new Map<string | undefined, SpawnArguments>();
  let parentModelId: string | undefined;
  for (
    const row of await ownRows(segments, ["spawn_agent", "SubAgentActivity", "sub_agent_activity", "turn_context"])
  ) {
    const { type, name, call_id, model } = row.payload;
    const item = storedItemOf(row.payload);
    if (row.type === "turn_context") parentModelId = model;
    if (type === "function_call" && name === "spawn_agent") calls.set(call_id, parseObject(row.payload.arguments));
    const spawn = item && spawnOf(toThreadItem(item));
    if (!spawn || above.includes(spawn.threadId)) continue;
    const own = segmentsOfThread(store, spawn.threadId);
    const outcome = own ? await readOutcome(own) : {};
    const origin = { args: calls.get(spawn.toolId), parentId: above.at(-1), parentModelId, startedAt: timeOf(row) };
    records.push(
      {
        ...startRecord({ ...spawn, model: spawn.model ?? outcome.modelId }, origin),
        status: "interrupted",
        ...outcome,
      },
      ...own ? await readSubagents(store, own, [...above, spawn.threadId]) : [],
    );
  }
  return records.sort((a, b) => a.startedAt - b.startedAt);
}
