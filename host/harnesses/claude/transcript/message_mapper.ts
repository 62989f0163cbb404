import type { Item, NoticeItem, TextItem } from "../../../protocol/items.ts";
import { type Problem, problem } from "../../../protocol/problem.ts";
import type { ConversationEvent } from "../../../protocol/session.ts";
import {
  type Block,
  blocksOf,
  type Entry,
  isApiError,
  isCompaction,
  isFallback,
  isReply,
  type StreamEvent,
  textOf,
  toolResultsOf,
} from "./entry.ts";
import { serverToolItem, serverToolResult } from "./server_tools.ts";
import { outputItem, toolResult, userItem } from "./user_items.ts";

type TextKind = TextItem["kind"];

/** What the CLI adds on a resume to close a turn that was cut short. */
const FILLER_REPLY = "No response requested.";

const added = (item: Item | undefined): ConversationEvent[] => item ? [{ type: "item", item }] : [];
const removed = (itemId: string): ConversationEvent => ({ type: "item_removed", itemId });

function noteMark(kind: TextKind, entry: Entry): Pick<TextItem, "isNote"> {
  return kind === "thinking" && (entry.thinkingDisplay ?? entry.thinking_display) === "updates" ? { isNote: true } : {};
}

export function notice(id: string, severity: NoticeItem["severity"], problem: Problem): NoticeItem {
  return { kind: "notice", id, severity, problem };
}

function systemItem(entry: Entry, id: string): Item | undefined {
  if (isCompaction(entry)) {
    const tokensBefore = entry.compactMetadata?.preTokens ?? entry.compact_metadata?.pre_tokens;
    return { kind: "compaction", id, ...tokensBefore !== undefined && { tokensBefore } };
  }
  if (isFallback(entry)) {
    const from = entry.originalModel ?? entry.original_model ?? "";
    return notice(id, "warning", problem("turnFellBack", from, entry.fallbackModel ?? entry.fallback_model ?? ""));
  }
  if (typeof entry.content !== "string") return undefined;
  if (entry.subtype === "local_command_output") return outputItem(id, entry.content);
  // A switch that is barred is refused with words of our own. The CLI's would say that another model runs.
  if (entry.model_restriction?.at === "switch") return undefined;
  if (entry.subtype === "informational" && entry.level !== "info") {
    return notice(id, entry.level === "warning" ? "warning" : "info", problem("cliNotice", entry.content));
  }
  return userItem(entry);
}

function syntheticItem(entry: Entry, id: string): Item | undefined {
  const text = textOf(entry.message?.content);
  if (isApiError(entry)) return notice(id, "error", problem("modelCallFailed", text));
  return text === FILLER_REPLY ? undefined : outputItem(id, text);
}

/**
 * Turns one conversation's messages into events. Live SDK messages and transcript rows give the same items with
 * the same ids, and a message of an unknown type gives none.
 */
export class MessageMapper {
  /** How many text or thinking items each reply has had, by `messageId:kind`. */
  readonly #counts = new Map<string, number>();
  /** The item ids that each of this turn's messages gave, since the CLI may take a message back. */
  readonly #itemIds = new Map<string, string[]>();
  /** The streaming reply's blocks by index. One gets an item once it holds more than white space. */
  readonly #blocks = new Map<number | undefined, { itemId?: string; leadingSpace: string }>();
  #unfinished: string[] = [];
  #streamingMessageId = "";

  map(message: unknown): ConversationEvent[] {
    const entry: Entry = Object(message);
    const retracted = [entry.supersedes, entry.retracted_message_uuids].flat()
      .flatMap((uuid) => this.#itemIds.get(uuid ?? "") ?? []);
    return [...retracted.map(removed), ...this.#eventsOf(entry)];
  }

  /** Removes text that was still streaming, which the transcript does not hold either. */
  endTurn(): ConversationEvent[] {
    this.#counts.clear();
    this.#itemIds.clear();
    return this.#dropUnfinished();
  }

  #eventsOf(entry: Entry): ConversationEvent[] {
    const { type, uuid = "" } = entry;
    switch (type) {
      case "stream_event":
        return this.#stream(entry.event ?? {}, entry);
      case "assistant":
        return isReply(entry) ? this.#reply(entry, uuid) : added(syntheticItem(entry, uuid));
      case "system":
        return added(systemItem(entry, uuid));
      case "attachment":
      case "user":
        return [
          ...toolResultsOf(entry).map((block): ConversationEvent => ({
            type: "tool_result",
            itemId: block.tool_use_id ?? "",
            result: toolResult(block, entry.toolUseResult ?? entry.tool_use_result),
          })),
          ...added(userItem(entry)),
        ];
      default:
        return [];
    }
  }

  #stream({ type, index, message, delta }: StreamEvent, entry: Entry): ConversationEvent[] {
    if (type === "message_start") {
      this.#streamingMessageId = message?.id ?? "";
      return this.#dropUnfinished();
    }
    const text = delta?.text ?? delta?.thinking;
    if (type !== "content_block_delta" || !text) return [];

    const block = this.#blocks.get(index) ?? { leadingSpace: "" };
    this.#blocks.set(index, block);
    if (block.itemId) return [{ type: "delta", itemId: block.itemId, text }];
    if (!text.trim()) {
      block.leadingSpace += text;
      return [];
    }
    const kind = delta?.text ? "text" : "thinking";
    block.itemId = this.#nextId(`${this.#streamingMessageId}:${kind}`);
    this.#unfinished.push(block.itemId);
    return added({
      kind,
      id: block.itemId,
      text: block.leadingSpace + text,
      streaming: true,
      ...noteMark(kind, entry),
    });
  }

  #reply(entry: Entry, uuid: string): ConversationEvent[] {
    const blocks = blocksOf(entry.message?.content);
    const items = blocks.flatMap((block) =>
      serverToolItem(block) ?? this.#blockItem(block, entry.message?.id ?? uuid, entry) ?? []
    );
    this.#itemIds.set(uuid, items.map(({ id }) => id));
    return [...items.flatMap(added), ...blocks.flatMap(serverToolResult)];
  }

  #blockItem({ type, id, name, input, text, thinking }: Block, messageId: string, entry: Entry): Item | undefined {
    if (type === "tool_use" && id) return { kind: "tool", id, name: String(name), input: Object(input) };
    if (type !== "text" && type !== "thinking") return undefined;
    const written = text ?? thinking;
    if (typeof written !== "string" || !written.trim()) return undefined;
    return { kind: type, id: this.#finish(messageId, type), text: written, ...noteMark(type, entry) };
  }

  /** The id of the streaming item that a whole block completes, or else a new one. */
  #finish(messageId: string, kind: TextKind): string {
    const key = `${messageId}:${kind}`;
    const streamed = this.#unfinished.find((id) => id.startsWith(`${key}:`));
    this.#unfinished = this.#unfinished.filter((id) => id !== streamed);
    return streamed ?? this.#nextId(key);
  }

  #nextId(key: string): string {
    const count = this.#counts.get(key) ?? 0;
    this.#counts.set(key, count + 1);
    return `${key}:${count}`;
  }

  #dropUnfinished(): ConversationEvent[] {
    this.#blocks.clear();
    return this.#unfinished.splice(0).map(removed);
  }
}
