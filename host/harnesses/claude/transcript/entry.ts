import type { Usage } from "../../../protocol/delegation.ts";
import type { DiffHunk } from "../../../protocol/items.ts";

/** A content block of the Messages API, as far as it is read here. */
export interface Block {
  type?: string;
  text?: string;
  thinking?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  content?: Content;
  is_error?: boolean;
  title?: string;
  source?: { type?: string; media_type?: string; data?: string };
}

export type Content = string | Block[];

export interface ApiUsage {
  input_tokens?: number | null;
  output_tokens?: number | null;
  cache_read_input_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
}

export interface ToolDetails {
  /** Of a workflow. */
  runId?: string;
  structuredPatch?: DiffHunk[];
  /** Of questions, by their text. */
  answers?: Record<string, unknown>;
  /** As it was approved. */
  plan?: unknown;
  /** Of a command, a monitor, a workflow and the two kinds of wake-up, each of which goes on after its call. */
  backgroundTaskId?: string;
  timeoutMs?: number;
  taskType?: string;
  scheduledFor?: number;
  nextFireAt?: number;
  /** Of a subagent's launch or end. 1.x gives no id and no status. */
  agentId?: string;
  status?: string;
  content?: Content;
}

export interface StreamEvent {
  type?: string;
  index?: number;
  message?: { id?: string };
  delta?: { text?: string; thinking?: string };
}

/** A live SDK message or a transcript row. Where the two name a field differently, the row's is in camel case. */
export interface Entry {
  type?: string;
  subtype?: string;
  uuid?: string;
  parentUuid?: string | null;
  logicalParentUuid?: string | null;
  timestamp?: string;
  cwd?: string;
  version?: string;
  isSidechain?: boolean;
  parent_tool_use_id?: string | null;

  message?: { id?: string; model?: string; content?: Content; usage?: ApiUsage; stop_reason?: string | null };
  event?: StreamEvent;
  error?: unknown;
  isApiErrorMessage?: boolean;
  apiBlockIndex?: number;
  effort?: string;
  requestRef?: string;
  /** With `updates`, the model thinks unseen, and its thinking blocks are notes for the user. */
  thinkingDisplay?: string;
  thinking_display?: string;
  requestedModel?: string;
  supersedes?: string[];

  /** Who wrote a message in the user's role. */
  origin?: { kind?: string };
  isMeta?: boolean;
  isSynthetic?: boolean;
  isCompactSummary?: boolean;
  /** Marks the command that the CLI writes down for a model switch that nobody typed. */
  noCommandRan?: boolean;
  permissionMode?: string;
  toolUseResult?: ToolDetails;
  tool_use_result?: ToolDetails;
  attachment?: { type?: string; prompt?: Content; source_uuid?: string; isMeta?: boolean };

  content?: string;
  level?: string;
  compactMetadata?: { preTokens?: number; postTokens?: number };
  compact_metadata?: { pre_tokens?: number };
  originalModel?: string;
  original_model?: string;
  fallbackModel?: string;
  fallback_model?: string;
  model_restriction?: { at?: string };
  retracted_message_uuids?: string[];

  /** Of an `api-request` row. */
  id?: string;
  querySource?: string;
  params?: { model?: string; output_config?: { effort?: string } };

  /** Of a `last-prompt` row. With `explicit` set, it records a rewind. */
  leafUuid?: string | null;
  explicit?: boolean;
  customTitle?: string;
  aiTitle?: string;
  summary?: string;
  relocatedCwd?: string;
  /** Of a `worktree-state` row: `null` once the session has left its worktree. */
  worktreeSession?: object | null;
}

/** The model of messages that the CLI makes up itself. */
export const SYNTHETIC_MODEL = "<synthetic>";

export function blocksOf(content: Content | undefined): Block[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter(Boolean) : [];
}

export function textOf(content: Content | undefined): string {
  return blocksOf(content).flatMap(({ text }) => typeof text === "string" ? text : []).join("\n");
}

/** The text inside the first `<tag>`. */
export function tagged(text: string, tag: string): string | undefined {
  const opening = text.indexOf(`<${tag}>`);
  const closing = text.lastIndexOf(`</${tag}>`);
  return opening < 0 || closing < opening ? undefined : text.slice(opening + tag.length + 2, closing);
}

export function isApiError(entry: Entry): boolean {
  return entry.type === "assistant" && Boolean(entry.isApiErrorMessage || entry.error);
}

/** Whether a model wrote this. */
export function isReply(entry: Entry): boolean {
  return entry.type === "assistant" && !isApiError(entry) && entry.message?.model !== SYNTHETIC_MODEL;
}

/** The model that a reply was asked of. An API may answer under another name, such as a dated one. */
export function askedModelOf({ requestedModel, message }: Entry): string | undefined {
  return requestedModel ?? message?.model;
}

export function usageOf(usage: ApiUsage): Usage {
  return {
    inputTokens: usage.input_tokens ?? 0,
    outputTokens: usage.output_tokens ?? 0,
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
  };
}

/** How full the context was in a request. */
export function contextTokensOf(usage: ApiUsage): number {
  const { inputTokens, cacheReadTokens, cacheWriteTokens } = usageOf(usage);
  return inputTokens + cacheReadTokens + cacheWriteTokens;
}

export function isFallback({ subtype }: Entry): boolean {
  return subtype === "model_fallback" || subtype === "model_refusal_fallback";
}

export function isCompaction({ subtype }: Entry): boolean {
  return subtype === "compact_boundary";
}

export function toolResultsOf(entry: Entry): Block[] {
  return entry.type === "user" ? blocksOf(entry.message?.content).filter(({ type }) => type === "tool_result") : [];
}

export function toolCallsOf(entry: Entry): Block[] {
  return entry.type === "assistant" ? blocksOf(entry.message?.content).filter(({ type }) => type === "tool_use") : [];
}
