import { existsSync } from "node:fs";
import type { Delegation, Usage } from "../../../protocol/delegation.ts";
import { isLevel } from "../../../protocol/models.ts";
import { problem } from "../../../protocol/problem.ts";
import { type ApiUsage, type Entry, isApiError, isReply, textOf } from "./entry.ts";
import { LineFile } from "./line_file.ts";
import { Pacer } from "./pacer.ts";
import { entriesMentioning } from "./parse_line.ts";
import { userItem } from "./user_items.ts";

export type Selection = Pick<Delegation, "modelId" | "thinkingLevel">;

/** What a subagent's own transcript says of it. */
export type SubagentRun =
  & Selection
  & { firstModelId?: string }
  & Pick<Delegation, "task" | "status" | "startedAt" | "endedAt" | "usage" | "result" | "failure">;

function selectionOf(entry: Entry): Selection | undefined {
  // Side calls, such as those that summarize a web page, have another source.
  if (entry.type === "api-request" && entry.querySource?.startsWith("agent")) {
    const effort = entry.params?.output_config?.effort;
    return { modelId: entry.params?.model, thinkingLevel: isLevel(effort) ? effort : "omit" };
  }
  // A CLI that logs no requests leaves only its replies to go by.
  if (!isReply(entry) || entry.requestRef) return undefined;
  return { modelId: entry.message?.model, ...isLevel(entry.effort) && { thinkingLevel: entry.effort } };
}

function total(usages: ApiUsage[]): Usage {
  const sum = (field: keyof ApiUsage): number => usages.reduce((tokens, usage) => tokens + (usage[field] ?? 0), 0);
  return {
    inputTokens: sum("input_tokens"),
    outputTokens: sum("output_tokens"),
    cacheReadTokens: sum("cache_read_input_tokens"),
    cacheWriteTokens: sum("cache_creation_input_tokens"),
  };
}

function outcomeOf(last: Entry): Pick<SubagentRun, "status" | "result" | "failure"> {
  const text = textOf(last.message?.content);
  if (isApiError(last)) return { status: "failed", failure: problem("modelCallFailed", text) };
  if (userItem(last)?.kind === "notice") return { status: "stopped" };
  const isFinal = isReply(last) && last.message?.stop_reason === "end_turn";
  return isFinal ? { status: "completed", result: text } : { status: "interrupted" };
}

export async function readSubagentRun(path: string): Promise<SubagentRun> {
  using file = new LineFile(path);
  const requestIds = new Set<string | undefined>([undefined]);
  // Each block of a reply repeats the reply's usage.
  const usageByReply = new Map<string | undefined, ApiUsage>();
  let first: Entry | undefined;
  let last: Entry = {};
  let selection: Selection = {};
  let firstModelId: string | undefined;
  const pacer = new Pacer();
  for (const entry of entriesMentioning(file.forward(), ['"user"', '"assistant"', '"api-request"'])) {
    if (pacer.isDue) await pacer.pause();
    selection = selectionOf(entry) ?? selection;
    firstModelId ??= selection.modelId;
    if (entry.type === "api-request") requestIds.add(entry.id);
    if (entry.type !== "user" && entry.type !== "assistant") continue;
    first ??= entry;
    if (!entry.isMeta) last = entry;
    // A fork starts with replies that its parent paid for.
    if (isReply(entry) && requestIds.has(entry.requestRef)) {
      usageByReply.set(entry.message?.id, entry.message?.usage ?? {});
    }
  }
  return {
    task: textOf(first?.message?.content),
    startedAt: Date.parse(first?.timestamp ?? "") || 0,
    endedAt: Date.parse(last.timestamp ?? "") || undefined,
    ...usageByReply.size > 0 && { usage: total([...usageByReply.values()]) },
    ...selection,
    firstModelId,
    ...outcomeOf(last),
  };
}

/** The model and level of a subagent's latest request, and its usage so far. What is not written yet is absent. */
export async function readSelection(
  path: string,
): Promise<Pick<SubagentRun, keyof Selection | "usage" | "firstModelId">> {
  if (!existsSync(path)) return {};
  const { modelId, firstModelId, thinkingLevel, usage } = await readSubagentRun(path);
  return { ...modelId && { modelId, firstModelId }, ...thinkingLevel && { thinkingLevel }, ...usage && { usage } };
}
