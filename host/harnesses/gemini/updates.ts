import type { ContentChunk, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { ToolItem } from "../../protocol/items.ts";
import type { Conversation } from "../agent_run.ts";

/** One of Gemini's tool calls under Claude Code's name and inputs. ACP gives a title where Claude Code gives input. */
export function callOf({ kind, title, content, locations, _meta }: ToolCallUpdate): Pick<ToolItem, "name" | "input"> {
  const diff = content?.find((each) => each.type === "diff");
  if (diff?.oldText) {
    return { name: "Edit", input: { file_path: diff.path, old_string: diff.oldText, new_string: diff.newText } };
  }
  if (diff) return { name: "Write", input: { file_path: diff.path, content: diff.newText } };
  const input = { description: title };
  const mcp = (_meta?.["gemini-cli"] as { mcp?: { server_name: string; tool_name: string } } | undefined)?.mcp;
  if (mcp) return { name: `mcp__${mcp.server_name}__${mcp.tool_name}`, input };
  if (kind === "execute") return { name: "Bash", input: { command: title } };
  if (kind === "read" && locations?.[0]) return { name: "Read", input: { file_path: locations[0].path } };
  return { name: kind === "search" ? "Search" : kind === "fetch" ? "Fetch" : "Tool", input };
}

export function announcesRetry(update: SessionUpdate): boolean {
  if (update.sessionUpdate !== "agent_thought_chunk" || update.content.type !== "text") return false;
  return Boolean(update._meta?.retry) || /^\W*\[Retry \d/.test(update.content.text);
}

function addChunk(conversation: Conversation, kind: "text" | "thinking" | "retry", { content }: ContentChunk): void {
  if (content.type !== "text" || content.text.startsWith("[MODE_UPDATE] ")) return;
  const last = conversation.items.at(-1);
  if (kind === "retry") {
    return conversation.retrying("gemini", content.text.replace(/^[\s_*]+|[\s_*]+$/g, ""));
  }
  if (last?.kind === kind && last.streaming) {
    return conversation.emit({ type: "delta", itemId: last.id, text: content.text });
  }
  conversation.endStreams();
  conversation.put({ kind, id: crypto.randomUUID(), text: content.text, streaming: true });
}

function updateCall(conversation: Conversation, call: ToolCallUpdate): void {
  const id = call.toolCallId;
  conversation.endStreams();
  // An edit that needed no approval shows its diff only at the end.
  if (!conversation.find(id) || call.content?.some(({ type }) => type === "diff")) {
    conversation.put({ kind: "tool", id, ...callOf(call) });
  }
  if (call.status !== "completed" && call.status !== "failed") return;
  const texts = call.content?.flatMap((each) =>
    each.type === "content" && each.content.type === "text" ? [each.content.text] : []
  );
  const result = { text: texts?.join("\n") ?? "", isError: call.status === "failed" };
  conversation.emit({ type: "tool_result", itemId: id, result });
}

/** Adds one of Gemini's updates to the conversation. A kind that is not known here changes nothing. */
export function applyUpdate(conversation: Conversation, update: SessionUpdate): void {
  switch (update.sessionUpdate) {
    case "agent_message_chunk":
      return addChunk(conversation, "text", update);
    case "agent_thought_chunk":
      return addChunk(conversation, announcesRetry(update) ? "retry" : "thinking", update);
    case "tool_call":
    case "tool_call_update":
      return updateCall(conversation, update);
  }
}
