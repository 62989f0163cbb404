import type { Item, Page } from "../../../protocol/items.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { dockError, problem } from "../../../protocol/problem.ts";
import type { Draft } from "../../../protocol/prompt.ts";
import { reduceItems } from "../../../protocol/reducer.ts";
import type { ConversationEvent } from "../../../protocol/session.ts";
import { LineFile } from "../../../store/line_file.ts";
import { Pacer } from "../../../store/pacer.ts";
import { type Entry, isReply, toolCallsOf, toolResultsOf } from "./entry.ts";
import { type BranchPosition, type BranchRow, liveBranch } from "./live_branch.ts";
import { MessageMapper, notice } from "./message_mapper.ts";
import { entriesMentioning, parseLine } from "./parse_line.ts";
import { isCompactCommand, promptOf } from "./user_items.ts";

export const toCursor = ({ offset, uuid = "" }: BranchPosition): string => `${offset}:${uuid}`;

export function fromCursor(cursor: string): BranchPosition {
  const [, offset, uuid] = /^(\d+):(.*)$/.exec(cursor) ?? [];
  if (offset === undefined) throw dockError("badHistoryCursor");
  return { offset: Number(offset), uuid: uuid || undefined };
}

/** Cuts text that would stall a page, and says so. */
function shortened(item: Item): Item[] {
  const limit = LIMITS.promptCharacters;
  const text = item.kind === "tool" ? item.result?.text : "text" in item ? item.text : undefined;
  if (!text || text.length <= limit) return [item];
  const kept = { text: text.slice(0, limit) };
  return [
    item.kind === "tool" ? { ...item, result: { ...item.result!, ...kept } } : { ...item, ...kept },
    notice(`${item.id}:shortened`, "info", problem("entryShortened", limit)),
  ];
}

/** Leaves out attempts that the CLI gave up, and the parent's reply with which a fork's transcript opens. */
function isOwnReply({ message, isSidechain, parentUuid }: Entry, idsOnChain: ReadonlySet<unknown>): boolean {
  return idsOnChain.has(message?.id) && !(isSidechain && parentUuid === null);
}

function itemsOf(rows: BranchRow[]): Item[] {
  const replyIds = new Set(rows.flatMap((row) => row.kind === "chain" ? [row.entry.message?.id] : []));
  const mapper = new MessageMapper();
  let items: Item[] = [];
  for (const row of rows) {
    if (row.kind === "lost") {
      const item = notice(`lost:${row.offset}`, "warning", row.problem);
      items = reduceItems(items, { type: "item", item });
    } else if (!isReply(row.entry) || isOwnReply(row.entry, replyIds)) {
      items = mapper.map(row.entry).reduce(reduceItems, items);
    }
  }
  // The CLI writes a compaction before the command that asked for it.
  items.forEach((item, index) => {
    const previous = items[index - 1];
    if (previous?.kind === "compaction" && item.kind === "prompt" && isCompactCommand(item)) {
      items.splice(index - 1, 2, item, previous);
    }
  });
  return items.flatMap(shortened);
}

/** Whether `first` and all after it read the same without `previous`, the entry before it. */
function canCutBetween(previous: BranchRow, first: Entry, awaitedCalls: ReadonlySet<unknown>): boolean {
  const prompt = promptOf(first);
  if (prompt) return !isCompactCommand(prompt);
  if (!isReply(first) || first.apiBlockIndex || awaitedCalls.size > 0) return false;
  return previous.kind === "chain" && previous.entry.message?.id !== first.message?.id;
}

/** A conversation as short runs of items, the last run first. Every tool call comes with its result. */
export async function* readRuns(path: string, before?: string): AsyncGenerator<Page> {
  using file = new LineFile(path);
  const pacer = new Pacer();
  const awaitedCalls = new Set<string | undefined>();
  let rows: BranchRow[] = [];

  for (const row of liveBranch(file, before ? fromCursor(before) : { offset: file.size })) {
    const first = rows.at(-1);
    if (first?.kind === "chain" && first.earlier && canCutBetween(row, first.entry, awaitedCalls)) {
      yield { items: itemsOf(rows.reverse()), before: toCursor(first.earlier) };
      rows = [];
      awaitedCalls.clear();
    }
    rows.push(row);
    if (row.kind !== "lost") {
      for (const result of toolResultsOf(row.entry)) awaitedCalls.add(result.tool_use_id);
      for (const call of toolCallsOf(row.entry)) awaitedCalls.delete(call.id);
    }
    if (pacer.isDue) await pacer.pause();
  }
  yield { items: itemsOf(rows.reverse()) };
}

/** A stored prompt, and the entry that a conversation rewound to just before it ends with. */
export function findPrompt(
  path: string,
  promptId: string,
): { parentUuid: string | null; draft: Draft; isMidTurn?: true } | undefined {
  using file = new LineFile(path);
  for (const entry of entriesMentioning(file.backward(), [promptId])) {
    const prompt = promptOf(entry);
    if (prompt?.id !== promptId) continue;
    const { text, attachments } = prompt;
    return {
      parentUuid: entry.parentUuid ?? null,
      draft: { text, attachments },
      ...entry.attachment && { isMidTurn: true },
    };
  }
}

/** Whether the transcript holds the row with this id, be it one that the conversation shows or not. */
export function holdsEntry(path: string, uuid: string): boolean {
  using file = new LineFile(path);
  return entriesMentioning(file.backward(), [uuid]).some((entry) =>
    entry.uuid === uuid || entry.attachment?.source_uuid === uuid
  );
}

/** Each whole line's events from a byte on, rewound or not. */
export function* readEvents(path: string, offset: number): Generator<{ events: ConversationEvent[]; end: number }> {
  using file = new LineFile(path);
  const mapper = new MessageMapper();
  for (const line of file.forward(offset)) {
    const { entries, damage } = parseLine(line);
    // A torn last line may still be being written.
    if (damage && line.end === file.size) return;
    yield { events: entries.flatMap((entry) => mapper.map(entry)), end: line.end };
  }
}
