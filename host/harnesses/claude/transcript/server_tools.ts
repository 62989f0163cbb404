import type { ToolItem } from "../../../protocol/items.ts";
import type { ConversationEvent } from "../../../protocol/session.ts";
import type { Block } from "./entry.ts";

/** The parts of any server tool's result that say something to a person. */
interface ServerResult {
  title?: string;
  url?: string;
  text?: string;
  stdout?: string;
  stderr?: string;
  error_code?: string;
}

const NAMES: Partial<Record<string, string>> = { web_search: "WebSearch", web_fetch: "WebFetch" };

/** A call that the model API runs itself, within a reply. */
export function serverToolItem({ type, id, name = "", input }: Block): ToolItem | undefined {
  if (!id || (type !== "server_tool_use" && type !== "mcp_tool_use")) return undefined;
  return { kind: "tool", id, name: NAMES[name] ?? name, input: Object(input) };
}

export function serverToolResult({ type, tool_use_id: itemId, content, is_error }: Block): ConversationEvent[] {
  if (!itemId || !type?.endsWith("_tool_result")) return [];
  const parts = [content].flat().map((part): ServerResult => typeof part === "string" ? { text: part } : Object(part));
  const text = parts.flatMap(({ title, url, text, stdout, stderr, error_code }) =>
    [title, url, text, stdout, stderr, error_code].filter((line) => typeof line === "string" && line)
  ).join("\n");
  const isError = is_error === true || parts.some(({ error_code }) => error_code);
  return [{ type: "tool_result", itemId, result: { text, isError } }];
}
