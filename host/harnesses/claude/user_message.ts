import type { SDKUserMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Message } from "../harness.ts";
import { hostText } from "../host_text.ts";
import { introduce, readMentions } from "../mentions.ts";
import type { Place } from "../process/program.ts";
import { toContent } from "./transcript/prompt_content.ts";

type Block = Exclude<SDKUserMessage["message"]["content"], string>[number];

/** The CLI cuts a name at `#` or a quote, trims it, and takes one with this ending for an agent's. */
const UNREAD_BY_CLI = /[#"\p{Cc}]|^\s|\s$| \(agent\)$/u;

const context = (words: string): Block => ({ type: "text", text: hostText("context", words) });

/** The mentioned files whose names the CLI cannot read. */
function mentionBlocks(typed: string, place: Place): Block[] {
  if (place.remote || !/[#"]/.test(typed)) return [];
  return readMentions(typed, place).filter(({ name }) => UNREAD_BY_CLI.test(name)).flatMap((mention) => {
    const { content } = mention;
    if (typeof content === "string") return [context(introduce(mention))];
    const source = { type: "base64", media_type: content.mimeType, data: content.data };
    return [context(introduce(mention)), { type: "image", source } as Block];
  });
}

/**
 * The CLI looks for mentions and commands in a message's last block alone, which is the typed text where there is any.
 * Any other last block goes with the flag that turns both off. That flag also drops the turn's reminders, such as the
 * list of skills, so text with neither an `@` nor a leading `/` does without.
 */
export function userMessage(message: Message, place: Place): SDKUserMessage {
  const own = toContent(message);
  const blocks = typeof own === "string" ? [{ type: "text" as const, text: own }] : own;
  const last = blocks.at(-1);
  const isTyped = message.author === "user" && message.text.trim() !== "";
  const mustStayText = !isTyped && last?.type === "text" && /@|^\s*\//.test(last.text);
  const lead = [
    ...message.context ? [context(message.context)] : [],
    ...isTyped ? mentionBlocks(message.text, place) : [],
  ];
  const content = lead.length > 0 ? [...lead, ...blocks] : own;
  return {
    type: "user",
    uuid: message.id as SDKUserMessage["uuid"],
    parent_tool_use_id: null,
    message: { role: "user", content },
    ...mustStayText && { client_composed: true },
  };
}
