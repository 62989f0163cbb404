import type { ToolItem } from "../../../protocol/items.ts";
import type { ConversationEvent } from "../../../protocol/session.ts";
import { deniedResult } from "../items.ts";
import { parseObject, type Payload, type Row } from "./rows.ts";
import { commandLine } from "./stored_items.ts";

/** Calls that have rows of another kind, or only pass the time. */
const UNSHOWN = ["update_plan", "request_user_input", "wait", "wait_agent", "write_stdin"];

const joined = (parts: { text?: string }[] | undefined, gap: string): string =>
  Array.isArray(parts) ? parts.map(({ text }) => text ?? "").join(gap) : "";

export function callOf({ name = "", namespace, arguments: json, input }: Payload): Pick<ToolItem, "name" | "input"> {
  const args = parseObject<Record<string, unknown>>(json);
  if (["shell", "shell_command", "exec_command"].includes(name)) {
    return { name: "Bash", input: { command: commandLine(args.cmd ?? args.command) } };
  }
  if (name === "apply_patch") return { name: "ApplyPatch", input: { patch: input ?? args.input } };
  return {
    name: namespace?.startsWith("mcp__") ? `${namespace}__${name}` : name,
    input: input === undefined ? args : { input },
  };
}

function resultOf({ output }: Payload): NonNullable<ToolItem["result"]> {
  const whole = typeof output === "string" ? output : joined(output, "\n");
  if (/^.{0,80}rejected by user/.test(whole)) return deniedResult();
  const wrapped = parseObject<{ output: string; metadata: { exit_code?: number } }>(whole);
  const [, head = "", text = whole] = /^((?:[A-Z][^\n]*\n){1,6}?)Output:\n(.*)$/s.exec(whole) ?? [];
  const status = wrapped.metadata?.exit_code ?? Number(/(?:exited with code|Exit code:) (\d+)/.exec(head)?.[1] ?? 0);
  return { text: typeof wrapped.output === "string" ? wrapped.output : text, isError: status !== 0 };
}

/** An earlier Codex stored no items, only what its model said and got. `rowId` serves where that has no id. */
export function legacyEvents({ type, payload }: Row, rowId: string): ConversationEvent[] {
  const words = (kind: "text" | "thinking", text: string): ConversationEvent[] =>
    text ? [{ type: "item", item: { kind, id: payload.id ?? rowId, text } }] : [];
  if (type === "compacted") return [{ type: "item", item: { kind: "compaction", id: rowId } }];
  if (type !== "response_item") return [];
  const id = payload.call_id ?? rowId;
  switch (payload.type) {
    case "message":
      return payload.role === "assistant" ? words("text", joined(payload.content, "")) : [];
    case "reasoning":
      return words("thinking", joined(payload.summary, "\n\n"));
    case "function_call":
    case "custom_tool_call":
      return UNSHOWN.includes(payload.name ?? "")
        ? []
        : [{ type: "item", item: { kind: "tool", id, ...callOf(payload) } }];
    case "function_call_output":
    case "custom_tool_call_output":
      return [{ type: "tool_result", itemId: id, result: resultOf(payload) }];
    default:
      return [];
  }
}
