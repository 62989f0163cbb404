import type { Item } from "../../protocol/items.ts";
import type { Message } from "../harness.ts";
import { textAttachment } from "./attachment_text.ts";
import type { Turn } from "./turn.ts";

const TOOL_CHARACTERS = 1000;

const clipped = (text: string): string => text.slice(0, TOOL_CHARACTERS).toWellFormed();

function lineOf(item: Item): string[] {
  if (item.kind === "text") return [`You: ${item.text}`];
  if (item.kind !== "tool") return [];
  const outcome = item.result?.denied ? "denied" : item.result ? clipped(item.result.text) || "done" : "interrupted";
  return [`You called ${item.name} ${clipped(JSON.stringify(item.input))}: ${outcome}`];
}

/**
 * What a model is told of a turn that was cut short. Gemini CLI forgets all of such a turn, though it stays on screen
 * and its edits stay made.
 * @param earlier The account of such turns just before it.
 */
export function accountOf(message: Message, turn: Turn, earlier?: string): string | undefined {
  const { text, attachments, context, isQuotedIfUnanswered } = message;
  if (isQuotedIfUnanswered && !turn.isAnswered) return earlier;
  return [
    earlier ?? "What follows was cut short, and is missing from your history. Do not go on with it unless asked to.",
    ...context ? [context] : [],
    ...attachments.flatMap((each) => each.kind === "text" ? [textAttachment(each)] : []),
    `User: ${text}`,
    ...turn.items.flatMap(lineOf),
  ].join("\n\n");
}
