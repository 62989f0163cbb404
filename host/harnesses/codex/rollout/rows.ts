import type { Usage } from "../../../protocol/delegation.ts";
import type { Line } from "../../../store/line_file.ts";
import type { TokenUsageBreakdown } from "../generated.ts";
import type { StoredInput } from "../input.ts";

// A rollout's format is Codex's own affair, so no generated type covers it, and any field may be missing.

type StoredUsage = Partial<
  Record<`${"input" | "cached_input" | "cache_write_input" | "output" | "total"}_tokens`, number>
>;

export interface StoredItem {
  type: string;
  id: string;
  client_id?: string;
  content?: StoredInput[];
  [field: string]: unknown;
}

/** The fields that are read here, of every kind of row. */
export interface Payload {
  type?: string;
  id?: string;
  turn_id?: string;
  thread_id?: string;
  // session_meta
  cwd?: string;
  originator?: string;
  source?: unknown;
  history_mode?: string;
  history_base?: { thread_id: string; end_byte_offset: number };
  subagent_history_start_ordinal?: number;
  // turn_context and token_usage_record
  model?: string;
  effort?: string;
  response_id?: string;
  usage?: StoredUsage;
  // compacted
  resume_metadata?: { previous_turn_settings?: { model?: string } };
  // event_msg
  item?: StoredItem;
  started_at_ms?: number;
  turn_attribution?: { parent_turn_id?: string };
  error?: { message?: string };
  last_agent_message?: string;
  info?: { last_token_usage?: StoredUsage; total_token_usage?: StoredUsage };
  message?: string;
  client_id?: string;
  images?: string[];
  num_turns?: number;
  event_id?: string;
  // response_item
  role?: string;
  content?: { text?: string }[];
  summary?: { text?: string }[];
  name?: string;
  namespace?: string;
  call_id?: string;
  arguments?: string;
  input?: string;
  output?: string | { text?: string }[];
  internal_chat_message_metadata_passthrough?: { turn_id?: string };
}

export interface Row {
  type: string;
  timestamp?: string;
  ordinal?: number;
  payload: Payload;
}

/** An object from JSON that a model or a file gave; an empty one where it is none. */
export function parseObject<Shape>(text: string | undefined): Partial<Shape> {
  try {
    return Object(JSON.parse(text ?? ""));
  } catch {
    return {};
  }
}

/** Nothing where the line is damaged or too long. */
export function parseRow({ bytes }: Line): Row | undefined {
  // A crash can leave a run of NUL bytes before the next row.
  const { type, payload, ...rest } = parseObject<Row>(bytes?.toString("utf8", Math.max(0, bytes.indexOf("{"))));
  return typeof type === "string" ? { ...rest, type, payload: Object(payload) } : undefined;
}

/** Parses only the lines that hold one of these words. */
export function* rowsMentioning(lines: Iterable<Line>, words: string[]): Generator<Row> {
  for (const line of lines) {
    const row = words.some((word) => line.bytes?.includes(word)) && parseRow(line);
    if (row) yield row;
  }
}

/**
 * The model that a `compacted` row's thread last ran on. A subagent that is spawned in the turn after a switch has that
 * turn's context, and still compacts on the model before.
 */
export function modelBefore({ payload }: Row): string | undefined {
  return payload.resume_metadata?.previous_turn_settings?.model;
}

export function timeOf({ timestamp }: Row): number {
  return Date.parse(timestamp ?? "") || 0;
}

/** Codex's count of input includes what was read from the cache and written to it. */
export function usageOf(tokens: Omit<TokenUsageBreakdown, "totalTokens">): Usage {
  const { inputTokens, outputTokens, cachedInputTokens: cacheReadTokens, cacheWriteInputTokens: cacheWriteTokens = 0 } =
    tokens;
  return {
    inputTokens: Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens),
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
  };
}

export function storedUsage(stored: StoredUsage = {}): Usage {
  return usageOf({
    inputTokens: stored.input_tokens ?? 0,
    outputTokens: stored.output_tokens ?? 0,
    cachedInputTokens: stored.cached_input_tokens ?? 0,
    cacheWriteInputTokens: stored.cache_write_input_tokens ?? 0,
  });
}
