import type { Item, ToolItem, ToolResult } from "../../../protocol/items.ts";
import { type Attachment, attachmentSchema, type Draft } from "../../../protocol/prompt.ts";
import type { ModelRequest } from "../../harness.ts";
import { isHostText } from "../../host_text.ts";
import { HOST_SERVER } from "../../run_tool.ts";
import { readBinaryName, readTextAttachment } from "../attachment_text.ts";
import { BEFORE_COMMAND } from "../prompts.ts";
import { HOST_TOOL_PREFIX, hunksOf } from "../tool_calls.ts";
import type { ChatMessage, Part, StoredCall } from "./chat_file.ts";

/** What Gemini CLI itself says in the user's name. */
const ADDED_CONTEXT = /^\s*(<session_context>|<hook_context>|\[?System:|This is the Gemini CLI\.)/;
const MENTIONED_FILES = /^\s*--- Content from referenced files ---/;
const SUMMARY = /<state_snapshot>/;

const SAME_INPUT = new Map([
  ["write_file", "Write"],
  ["read_file", "Read"],
  ["replace", "Edit"],
  ["glob", "Glob"],
  ["grep_search", "Grep"],
  ["search_file_content", "Grep"],
  ["web_fetch", "WebFetch"],
  ["google_web_search", "WebSearch"],
  ["run_shell_command", "Bash"],
]);

function partsOf(content: ChatMessage["content"]): Part[] {
  return [content ?? []].flat().map((part) => typeof part === "string" ? { text: part } : Object(part));
}

export function textOf(content: ChatMessage["content"]): string {
  return partsOf(content).map(({ text, thought }) => typeof text === "string" && !thought ? text : "").join("");
}

/** A call under Claude Code's name and input, where one fits. */
export function cardOf({ name, args = {} }: StoredCall): Pick<ToolItem, "name" | "input"> {
  const hostPrefix = `mcp_${HOST_SERVER}_`;
  if (String(name).startsWith(hostPrefix)) {
    return { name: HOST_TOOL_PREFIX + name.slice(hostPrefix.length), input: args };
  }
  if (name === "invoke_agent") {
    return {
      name: "Agent",
      input: { description: args.agent_name, subagent_type: args.agent_name, prompt: args.prompt },
    };
  }
  if (name === "write_todos" && Array.isArray(args.todos)) {
    const todos = args.todos.filter((todo) => todo?.status !== "cancelled");
    return {
      name: "TodoWrite",
      input: { todos: todos.map((todo) => ({ content: todo?.description, status: todo?.status })) },
    };
  }
  return { name: SAME_INPUT.get(name) ?? String(name), input: Object(args) };
}

function resultOf({ status, result, resultDisplay: shown }: StoredCall): ToolResult {
  const response = partsOf(result).find((part) => part.functionResponse)?.functionResponse?.response;
  const said = response?.error ?? response?.output ?? "";
  const { originalContent: before, newContent: after } = typeof shown === "object" && shown || {};
  return {
    text: typeof shown === "string" && shown ? shown : typeof said === "string" ? said : JSON.stringify(said),
    isError: status !== "success",
    ...typeof before === "string" && before && typeof after === "string" && { hunks: hunksOf(before, after) },
  };
}

function binaryAttachment({ mimeType, data }: NonNullable<Part["inlineData"]>, label: string): Attachment | undefined {
  const kind = mimeType === "application/pdf" ? "pdf" : "image";
  return attachmentSchema.safeParse({ kind, label, mediaType: mimeType, base64: data }).data;
}

/** What a person sent in a message, if anything. */
export function draftOf({ type, content, displayContent }: ChatMessage): Draft | undefined {
  const parts = partsOf(displayContent ?? content);
  if (type !== "user" || parts.some((part) => part.functionResponse) || SUMMARY.test(textOf(content).slice(0, 200))) {
    return undefined;
  }
  const draft: Draft = { text: "", attachments: [] };
  for (const [index, { text, inlineData }] of parts.entries()) {
    const before = parts[index - 1]?.text ?? "";
    const attachment = inlineData && !isHostText(before)
      ? binaryAttachment(inlineData, readBinaryName(before) ?? inlineData.mimeType ?? "")
      : readTextAttachment(text ?? "");
    if (attachment) draft.attachments.push(attachment);
    if (attachment || typeof text !== "string") continue;
    if (MENTIONED_FILES.test(text)) break;
    if (!isHostText(text) && !ADDED_CONTEXT.test(text) && !readBinaryName(text)) draft.text += text;
  }
  return draft.text.trim() || draft.attachments.length > 0 ? draft : undefined;
}

/** Whether a message starts a turn, be it typed or the host's. */
export function isPrompt(message: ChatMessage): boolean {
  return message.type === "user" && (isHostText(textOf(message.content)) || draftOf(message) !== undefined);
}

export function itemsOf(message: ChatMessage): Item[] {
  const { id, type, content, thoughts = [], toolCalls = [] } = message;
  const draft = draftOf(message);
  if (draft) return [{ kind: "prompt", id, ...draft }];
  const text = textOf(content);
  if (type === "user" && SUMMARY.test(text.slice(0, 200))) return [{ kind: "compaction", id }];
  if (type !== "gemini") return [];
  const thinking = thoughts.map(({ subject, description = "" }) =>
    subject ? `**${subject}**\n${description}` : description
  );
  return [
    ...thinking.length > 0 ? [{ kind: "thinking" as const, id: `${id}:thinking`, text: thinking.join("\n\n") }] : [],
    // A reply without a model is one that the CLI made up to keep the turns alternating.
    ...text.trim() && message.model ? [{ kind: "text" as const, id, text }] : [],
    ...toolCalls.map((call): Item => ({
      kind: "tool",
      id: `${id}:${call.id}`,
      ...cardOf(call),
      result: resultOf(call),
    })),
  ];
}

/** A conversation's items, without the model's answers to what the host sent before a command. */
export function conversationOf(messages: ChatMessage[]): Item[] {
  return messages.flatMap((message, index) =>
    message.type === "gemini" && textOf(messages[index - 1]?.content).endsWith(BEFORE_COMMAND) ? [] : itemsOf(message)
  );
}

export function requestOf({ id, type, model, tokens }: ChatMessage): ModelRequest[] {
  if (type !== "gemini" || !model || !tokens) return [];
  const { input = 0, output = 0, cached = 0, thoughts = 0 } = tokens;
  const usage = {
    inputTokens: input - cached,
    outputTokens: output + thoughts,
    cacheReadTokens: cached,
    cacheWriteTokens: 0,
  };
  return [{ id, modelId: model, usage }];
}
