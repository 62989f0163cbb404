import { isLevel } from "../../../protocol/models.ts";
import { dockError } from "../../../protocol/problem.ts";
import type { Draft } from "../../../protocol/prompt.ts";
import { oneLine, promptTitle } from "../../../rules/titles.ts";
import { Pacer } from "../../../store/pacer.ts";
import type { Facts, Label } from "../../transcripts.ts";
import { thinkingLevelOf } from "../models.ts";
import { MESSAGE_WORDS, messageOf } from "./row_mapper.ts";
import { parseRow, type Row, rowsMentioning, timeOf } from "./rows.ts";
import { liveRows } from "./runs.ts";
import { linesBackward, linesForward, type PlacedLine, type Segment } from "./store.ts";

function* messagesIn(lines: Iterable<PlacedLine>): Generator<NonNullable<ReturnType<typeof messageOf>>> {
  for (const line of lines) {
    const row = MESSAGE_WORDS.some((word) => line.bytes?.includes(word)) && parseRow(line);
    const message = row && messageOf(row, line);
    if (message) yield message;
  }
}

function isReply({ type, payload }: Row): boolean {
  return type === "response_item" && (payload.role === "assistant" || !!payload.type?.endsWith("_call"));
}

/** Reads what a list of sessions needs, from the two ends of the conversation. */
export function readLabel(
  segments: Segment[],
  name: string | undefined,
): Omit<Label, "updatedAt"> & { updatedAt?: number } {
  const first = messagesIn(linesForward(segments)).find(({ draft }) => draft)?.draft;
  let updatedAt: number | undefined;
  let modelId: string | undefined;
  const words = ["item_completed", "_message", "token_usage_record", "turn_context"];
  for (const row of rowsMentioning(linesBackward(segments), words)) {
    if (/^(item_completed|user_message|agent_message)$/.test(row.payload.type ?? "")) updatedAt ??= timeOf(row);
    if (row.type === "turn_context" || row.type === "token_usage_record") modelId ??= row.payload.model;
    if (updatedAt && modelId) break;
  }
  return { title: first ? oneLine(name ?? "") || promptTitle(first) : "", updatedAt, modelId };
}

export async function readFacts(segments: Segment[]): Promise<Facts> {
  const pacer = new Pacer();
  const facts: Facts = {};
  let turn: { hasFailed?: boolean; at?: number; promptId?: string; context?: Row["payload"] } = {};
  for (const { row, line } of liveRows(segments)) {
    if (pacer.isDue) await pacer.pause();
    if (!row) continue;
    const { type, error, info } = row.payload;
    const message = messageOf(row, line);
    facts.lastPromptId ??= message?.id;
    if (type === "token_count") facts.contextTokens ??= info?.last_token_usage?.total_tokens;
    if (type === "task_complete" || type === "turn_aborted") turn = { hasFailed: !!error };
    if (isReply(row) && !turn.hasFailed && !turn.promptId) turn.at ??= timeOf(row);
    if (turn.at === undefined) continue;
    turn.promptId ??= message?.id;
    if (row.type === "turn_context") turn.context ??= row.payload;
    if (!turn.promptId || !turn.context?.model) continue;
    const level = thinkingLevelOf(turn.context.effort);
    facts.lastAnswer = {
      promptId: turn.promptId,
      at: turn.at,
      modelId: turn.context.model,
      ...isLevel(level) && { level },
    };
    break;
  }
  return facts;
}

export function holdsMessage(segments: Segment[], messageId: string): boolean {
  return messagesIn(linesBackward(segments).filter(({ bytes }) => !!bytes?.includes(messageId))).some(({ id }) =>
    id === messageId
  );
}

/** A prompt that began a turn, which is where Codex can cut a thread. */
export async function findPrompt(
  segments: Segment[],
  promptId: string,
): Promise<{ draft: Draft; isFirst: boolean; turnId: string } | undefined> {
  const pacer = new Pacer();
  let isFirst = true;
  /** The turn that has begun and has no message yet. */
  let turnId: string | undefined;
  let command: Draft | undefined;
  for (const line of linesForward(segments)) {
    if (pacer.isDue) await pacer.pause();
    const [row] = rowsMentioning([line], [...MESSAGE_WORDS, "task_started", "EnteredReviewMode"]);
    if (!row) continue;
    const message = messageOf(row, line);
    if (!message) {
      if (row.payload.type !== "task_started" && row.payload.item?.type !== "EnteredReviewMode") continue;
      turnId = row.payload.turn_id;
      if (command && turnId) return { draft: command, isFirst, turnId };
    } else if (message.id !== promptId) {
      [isFirst, turnId] = [false, undefined];
    } else if (message.isCommand) {
      command = message.draft;
    } else {
      if (message.draft && !turnId) throw dockError("codexPromptStartsNoTurn");
      return message.draft && turnId ? { draft: message.draft, isFirst, turnId } : undefined;
    }
  }
}
