import type { SDKUserMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Message } from "../harness.ts";
import { hostText } from "../host_text.ts";
import { toContent } from "./transcript/prompt_content.ts";

/**
 * The CLI looks for mentions and commands in a message's last block alone, which is the typed text where there is any.
 * Any other last block goes with the flag that turns both off. That flag also drops the turn's reminders, such as the
 * list of skills, so text with neither an `@` nor a leading `/` does without.
 */
export function userMessage(message: Message): SDKUserMessage {
  const own = toContent(message);
  const blocks = typeof own === "string" ? [{ type: "text" as const, text: own }] : own;
  const last = blocks.at(-1);
  const isTyped = message.author === "user" && message.text.trim() !== "";
  const mustStayText = !isTyped && last?.type === "text" && /@|^\s*\//.test(last.text);
  const content = message.context
    ? [{ type: "text" as const, text: hostText("context", message.context) }, ...blocks]
    : own;
  return {
    type: "user",
    uuid: message.id as SDKUserMessage["uuid"],
    parent_tool_use_id: null,
    message: { role: "user", content },
    ...mustStayText && { client_composed: true },
  };
}
