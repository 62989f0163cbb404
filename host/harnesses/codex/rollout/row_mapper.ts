import type { Item, PromptItem } from "../../../protocol/items.ts";
import { problem } from "../../../protocol/problem.ts";
import type { Draft } from "../../../protocol/prompt.ts";
import type { ConversationEvent } from "../../../protocol/session.ts";
import type { ToolRequestUserInputQuestion } from "../generated.ts";
import { fromInput } from "../input.ts";
import { deniedResult, endingItem, planItem, questionItem, toItems } from "../items.ts";
import { type Note, readNote } from "../notes.ts";
import { callOf, legacyEvents } from "./legacy_rows.ts";
import { parseObject, parseRow, type Payload, type Row, timeOf } from "./rows.ts";
import type { PlacedLine } from "./store.ts";
import { storedItemOf, toThreadItem } from "./stored_items.ts";

/** A line without one of these holds no message. */
export const MESSAGE_WORDS = ["UserMessage", "user_message", "agent-dock-context"];

const rowId = ({ segment, start }: PlacedLine): string => `${segment.id}:${start}`;
const put = (item: Item): ConversationEvent => ({ type: "item", item });

function noteOf({ payload }: Row): Note | undefined {
  return payload.type === "message" && payload.role !== "assistant"
    ? readNote(payload.content?.[0]?.text ?? "")
    : undefined;
}

/** A message of the user's or the host's. The host's has no draft. */
export function messageOf(row: Row, line: PlacedLine): { id: string; draft?: Draft; isCommand?: true } | undefined {
  const { type, item, message, images, client_id } = row.payload;
  if (type === "item_completed" && item?.type === "UserMessage" && Array.isArray(item.content)) {
    return { id: item.client_id ?? item.id, draft: fromInput(item.content) };
  }
  if (type === "user_message" && line.segment.header.history_mode !== "paginated") {
    const parts = [...(images ?? []).map((image_url) => ({ type: "image", image_url })), {
      type: "text",
      text: message,
    }];
    return { id: client_id ?? rowId(line), draft: fromInput(parts) };
  }
  const note = noteOf(row);
  return note?.kind === "command"
    ? { id: note.id, draft: { text: note.text, attachments: [] }, isCommand: true }
    : undefined;
}

/** Turns a rollout's lines, in order, into the events that were seen live. */
export class RowMapper {
  /** When each item began. Codex stores one as it ends, so this is the order in which they were shown. */
  readonly times = new Map<string, number>();
  readonly #questions = new Map<string, ToolRequestUserInputQuestion[]>();
  /** Calls that have no item yet. One that a Stop cuts short never gets one. */
  readonly #openCalls = new Map<string, Item>();
  readonly #declined = new Map<string, string[]>();
  /** A typed command, which shows once its turn does. One that was rewound has none. */
  #command?: PromptItem;
  /** Set in a turn that another started, a review or a subagent's, whose first message nobody typed. */
  #isStartedByCodex = false;
  /** When this turn's first item began, until its prompt has come. */
  #firstAt?: number;
  #lastAt = 0;

  map(line: PlacedLine, row = parseRow(line)): ConversationEvent[] {
    if (row && (row.ordinal ?? Infinity) < (line.segment.header.subagent_history_start_ordinal ?? 0)) return [];
    const at = row ? row.payload.started_at_ms ?? timeOf(row) : this.#lastAt;
    let events: ConversationEvent[];
    try {
      events = row ? this.#eventsOf(row, line, at) : this.#lost(line);
    } catch {
      // JSON of another shape than its type has.
      events = this.#lost(line);
    }
    for (const event of events) {
      if (event.type === "item" && !this.times.has(event.item.id)) this.times.set(event.item.id, at);
    }
    if (events.length > 0) this.#lastAt = Math.max(this.#lastAt, at);
    return events;
  }

  #lost(line: PlacedLine): ConversationEvent[] {
    if (line.bytes?.toString().trim() === "") return [];
    const why = line.bytes
      ? problem("entryDamaged")
      : problem("entryTooLarge", Math.round((line.end - line.start) / 2 ** 20));
    const id = `lost:${rowId(line)}`;
    this.times.set(id, this.#lastAt);
    return [put({ kind: "notice", id, severity: "warning", problem: why })];
  }

  #eventsOf(row: Row, line: PlacedLine, at: number): ConversationEvent[] {
    const { type, turn_id = rowId(line), error, turn_attribution } = row.payload;
    const message = messageOf(row, line);
    if (message) {
      const prompt = message.draft && { kind: "prompt" as const, id: message.id, ...message.draft };
      this.#command = message.isCommand && prompt;
      // A switch of model compacts before the prompt is stored.
      this.times.set(message.id, Math.min(at, (this.#firstAt ?? Infinity) - 0.5));
      this.#firstAt = undefined;
      return prompt && !message.isCommand && !this.#isStartedByCodex ? [put(prompt)] : [];
    }
    if (type === "task_started") {
      this.#isStartedByCodex = !!turn_attribution?.parent_turn_id;
      this.#firstAt = undefined;
      return [];
    }
    if (type === "turn_aborted" || type === "task_complete") {
      this.#isStartedByCodex = false;
      this.#firstAt = undefined;
      const ending = type === "turn_aborted" || error
        ? [put(endingItem(turn_id, type === "turn_aborted" ? undefined : error?.message ?? ""))]
        : [];
      const cut = type === "turn_aborted" ? [...this.#openCalls.values()].map(put) : [];
      this.#openCalls.clear();
      return [...this.#takeCommand(), ...cut, ...ending];
    }
    const isPaginated = line.segment.header.history_mode === "paginated";
    const item = storedItemOf(row.payload);
    if (item && (isPaginated || type !== "item_completed")) {
      if (item.type === "UserMessage") return this.#lost(line);
      if (item.type === "ContextCompaction") this.#firstAt = at;
      this.#openCalls.delete(item.id);
      const items = toItems(toThreadItem(item), true);
      if (items.some((each) => each.kind === "tool" && each.result?.denied)) {
        this.#declined.set(
          item.id,
          items.map(({ id }) => id),
        );
      }
      // Its files take the place of the call that an earlier Codex's patch was shown as.
      const replaced = type === "patch_apply_end" ? [{ type: "item_removed" as const, itemId: item.id }] : [];
      return [...this.#takeCommand(), ...replaced, ...items.map(put)];
    }
    if (isPaginated) this.#followCall(row.payload);
    return this.#noteEvents(row) ?? this.#callEvents(row, line) ?? (isPaginated ? [] : legacyEvents(row, rowId(line)));
  }

  #followCall(payload: Payload): void {
    const { type, name, namespace, call_id: id = "", output } = payload;
    if (type === "function_call_output" && !String(output).includes("aborted")) this.#openCalls.delete(id);
    if (type !== "function_call" || !(name === "exec_command" || namespace?.startsWith("mcp__"))) return;
    this.#openCalls.set(id, { kind: "tool", id, ...callOf(payload), result: { text: "", isError: true } });
  }

  #takeCommand(): ConversationEvent[] {
    const command = this.#command;
    this.#command = undefined;
    return command ? [put(command)] : [];
  }

  #noteEvents(row: Row): ConversationEvent[] | undefined {
    const note = noteOf(row);
    if (note?.kind === "denial") {
      const result = deniedResult(note.text);
      return this.#declined.get(note.id)?.map((itemId) => ({ type: "tool_result", itemId, result }));
    }
    if (note?.kind !== "cutReply") return undefined;
    // It is written after the row that ends its turn.
    this.times.set(note.id, this.#lastAt - 0.5);
    return [put({ kind: "text", id: note.id, text: note.text })];
  }

  /** A plan and a question have no item, only the model's call. */
  #callEvents({ payload }: Row, line: PlacedLine): ConversationEvent[] | undefined {
    const { type, name, call_id: id = "", output } = payload;
    if (type === "function_call" && name === "update_plan") {
      const { plan } = parseObject<{ plan: { step: string; status: string }[] }>(payload.arguments);
      const turnId = payload.internal_chat_message_metadata_passthrough?.turn_id ?? rowId(line);
      return Array.isArray(plan) ? [put(planItem(turnId, plan))] : [];
    }
    if (type === "function_call" && name === "request_user_input") {
      const { questions } = parseObject<{ questions: ToolRequestUserInputQuestion[] }>(payload.arguments);
      if (!Array.isArray(questions)) return [];
      this.#questions.set(id, questions);
      return [put(questionItem(id, questions))];
    }
    const questions = type === "function_call_output" && this.#questions.get(id);
    if (!questions) return undefined;
    const { answers = {} } = parseObject<{ answers: Record<string, { answers: string[] }> }>(String(output));
    return [put(questionItem(id, questions, answers))];
  }
}
