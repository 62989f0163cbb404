import { addUsage, type Delegation, type Usage } from "../../../protocol/delegation.ts";
import { isLevel } from "../../../protocol/models.ts";
import { problem } from "../../../protocol/problem.ts";
import { LineFile } from "../../../store/line_file.ts";
import { Pacer } from "../../../store/pacer.ts";
import { askedModelOf, type Entry, isApiError, isReply, textOf, usageOf } from "./entry.ts";
import { entriesMentioning } from "./parse_line.ts";
import { userItem } from "./user_items.ts";

type Selection = Pick<Delegation, "modelId" | "thinkingLevel">;

/** What a subagent's own transcript says of it. */
export type SubagentRun =
  & Selection
  & { firstModelId?: string; refusedModelId?: string }
  & Pick<Delegation, "task" | "status" | "startedAt" | "endedAt" | "usage" | "result" | "failure">;

const WORKFLOW_PREAMBLE = /^\[Workflow harness[^\n]*\n/;

/** A workflow puts a line of its own before a task, and indents the task. */
function taskOf(first: Entry | undefined): string {
  const text = textOf(first?.message?.content);
  return WORKFLOW_PREAMBLE.test(text) ? text.replace(WORKFLOW_PREAMBLE, "").replace(/^ {2}/gm, "") : text;
}

function requested({ params }: Entry): Selection {
  const effort = params?.output_config?.effort;
  return { modelId: params?.model, thinkingLevel: isLevel(effort) ? effort : "omit" };
}

/** For a fork or an older CLI, which log no requests. A CLI too old for `requestRef` may leave the level out. */
function repliedWith(reply: Entry): Selection {
  const { effort, requestRef } = reply;
  const thinkingLevel = isLevel(effort) ? effort : requestRef ? "omit" : undefined;
  return { modelId: askedModelOf(reply), ...thinkingLevel && { thinkingLevel } };
}

function outcomeOf(last: Entry, cutOff: string): Pick<SubagentRun, "status" | "result" | "failure"> {
  const text = textOf(last.message?.content);
  if (isApiError(last)) return { status: "failed", failure: problem("modelCallFailed", text) };
  if (userItem(last)?.kind === "notice") return { status: "stopped" };
  const isFinal = isReply(last) && last.message?.stop_reason === "end_turn";
  return isFinal ? { status: "completed", result: cutOff + text } : { status: "interrupted" };
}

export async function readSubagentRun(path: string): Promise<SubagentRun> {
  using file = new LineFile(path);
  return await subagentRunOf(entriesMentioning(file.forward(), ['"user"', '"assistant"', '"api-request"']));
}

/** The model and level are those of the latest request. What the CLI has not written yet is absent. */
export async function subagentRunOf(entries: Iterable<Entry>): Promise<SubagentRun> {
  const requestIds = new Set<string | undefined>();
  // Each block of a reply repeats the reply's usage.
  const usageByReply = new Map<string | undefined, Usage>();
  let first: Entry | undefined;
  let last: Entry = {};
  let selection: Selection = {};
  let firstModelId: string | undefined;
  let refusedModelId: string | undefined;
  /** The earlier pieces of a reply that went on after the token limit. */
  let cutOff = "";
  let isResumed = false;
  const pacer = new Pacer();
  for (const entry of entries) {
    if (pacer.isDue) await pacer.pause();
    if (entry.type === "user") first ??= entry;
    // A fork's transcript opens with the parent's reply that started it.
    if (!first) continue;
    // A subagent that goes on after its end may get another model, which is no fallback.
    if (entry.type === "user" && last.message?.stop_reason === "end_turn") isResumed = true;
    // Side calls, such as those that summarize a web page, have another source.
    if (entry.type === "api-request" && entry.querySource?.startsWith("agent")) {
      requestIds.add(entry.id);
      selection = requested(entry);
      if (isResumed) [firstModelId, refusedModelId, isResumed] = [undefined, undefined, false];
    } else if (isReply(entry)) {
      if (!requestIds.has(entry.requestRef)) selection = repliedWith(entry);
      usageByReply.set(entry.message?.id, usageOf(entry.message?.usage ?? {}));
      if (entry.message?.stop_reason === "refusal") refusedModelId ??= selection.modelId;
    }
    if (entry.type === "user" && !entry.isMeta) cutOff = "";
    if (isReply(entry) && entry.message?.stop_reason === "max_tokens") cutOff += textOf(entry.message.content);
    firstModelId ??= selection.modelId;
    if ((entry.type === "user" || entry.type === "assistant") && !entry.isMeta) last = entry;
  }
  return {
    task: taskOf(first),
    startedAt: Date.parse(first?.timestamp ?? "") || 0,
    endedAt: Date.parse(last.timestamp ?? "") || undefined,
    ...usageByReply.size > 0 && { usage: [...usageByReply.values()].reduce((sum, usage) => addUsage(sum, usage)) },
    ...selection,
    firstModelId,
    refusedModelId,
    ...outcomeOf(last, cutOff),
  };
}
