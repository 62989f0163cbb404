import type { Diff, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { structuredPatch } from "diff";
import type { DiffHunk, ToolItem, ToolResult } from "../../protocol/items.ts";
import { HOST_SERVER } from "../run_tool.ts";

export const HOST_TOOL_PREFIX = `mcp__${HOST_SERVER}__`;

type Input = ToolItem["input"];
type Card = Pick<ToolItem, "name" | "input">;

/** All that the updates of one tool call have said so far. */
export interface Call
  extends Pick<ToolCallUpdate, "kind" | "title" | "status" | "content" | "locations" | "rawOutput"> {
  input: Input;
  /** The first that were told, since a later one may show only the lines that changed. */
  diffs: Diff[];
  /** What Gemini CLI adds to a request for an MCP tool. */
  mcp?: { server_name: string; tool_name: string };
}

const isRecord = (value: unknown): value is Input => typeof value === "object" && !!value && !Array.isArray(value);

export function diffsIn({ content }: Pick<ToolCallUpdate, "content">): Diff[] {
  return content?.filter((each) => each.type === "diff") ?? [];
}

export function mergeCall(call: Call | undefined, update: ToolCallUpdate): Call {
  const hasKind = call?.kind && call.kind !== "other";
  return {
    kind: hasKind ? call.kind : update.kind ?? call?.kind,
    title: update.title ?? call?.title,
    status: update.status ?? call?.status,
    content: update.content ?? call?.content,
    locations: update.locations?.length ? update.locations : call?.locations,
    rawOutput: update.rawOutput ?? call?.rawOutput,
    input: { ...call?.input, ...isRecord(update.rawInput) && update.rawInput },
    diffs: call?.diffs.length ? call.diffs : diffsIn(update),
    mcp: (update._meta?.["gemini-cli"] as Pick<Call, "mcp"> | undefined)?.mcp ?? call?.mcp,
  };
}

/** The host's tool that a call is beyond doubt. Agents join a server's and a tool's name in several ways. */
export function hostToolOf({ kind, title, mcp }: Call, hostTools: readonly string[]): string | undefined {
  if (kind && kind !== "other") return undefined;
  const joined = new RegExp(`^(?:mcp[_.]+)?${HOST_SERVER}[_./: ]+(\\w+)$`).exec(title ?? "")?.[1];
  const name = mcp ? mcp.server_name === HOST_SERVER && mcp.tool_name : joined;
  return hostTools.find((each) => each === name);
}

/** A call under Claude Code's name and input, where one fits. ACP always gives a title, and input only sometimes. */
export function cardOf(call: Call, hostTools: readonly string[]): Card {
  const { kind, input, diffs: [diff], mcp } = call;
  const title = call.title ?? "";
  if (diff?.oldText) {
    return { name: "Edit", input: { file_path: diff.path, old_string: diff.oldText, new_string: diff.newText } };
  }
  if (diff) return { name: "Write", input: { file_path: diff.path, content: diff.newText } };
  const described = Object.keys(input).length > 0 ? input : { description: title };
  const hostTool = hostToolOf(call, hostTools);
  if (hostTool) return { name: HOST_TOOL_PREFIX + hostTool, input };
  if (mcp) return { name: `mcp__${mcp.server_name}__${mcp.tool_name}`, input: described };
  if (Array.isArray(input.todos)) return { name: "TodoWrite", input };
  const file_path = call.locations?.[0]?.path;
  switch (kind) {
    case "execute": {
      const command = [input.command ?? title].flat().join(" ");
      return {
        name: "Bash",
        input: { command, ...typeof input.description === "string" && { description: input.description } },
      };
    }
    case "read":
      return file_path ? { name: "Read", input: { file_path } } : { name: "Read", input: described };
    case "edit":
      if (typeof input.content === "string") return { name: "Write", input: { file_path, content: input.content } };
      return { name: "Edit", input: { file_path, old_string: input.oldString, new_string: input.newString } };
    case "search":
      return { name: "Search", input: described };
    case "fetch":
      return { name: "WebFetch", input: described };
    case "think": {
      const subagent_type = input.subagent_type ?? /^Delegating to agent '(.+)'$/.exec(title)?.[1];
      if (subagent_type) return { name: "Agent", input: { ...described, subagent_type } };
    }
  }
  return { name: /^\w+$/.test(title) ? title : "Tool", input: described };
}

export function hunksOf(before: string, after: string): DiffHunk[] | undefined {
  return structuredPatch("", "", before, after, "", "", { context: 3, timeout: 200 })?.hunks
    .map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines: lines.filter((line) => line[0] !== "\\") }));
}

export function resultOf({ status, content, diffs: [diff], input, rawOutput }: Call): ToolResult {
  const blocks = content?.flatMap((each) => each.type === "content" ? [each.content] : []) ?? [];
  const text = blocks.flatMap((block) => block.type === "text" ? [block.text] : []).join("\n");
  const images = blocks.flatMap((block) =>
    block.type === "image" ? [{ mediaType: block.mimeType, base64: block.data }] : []
  );
  const isError = status === "failed";
  // A diff of only the replaced text has no line numbers.
  const isWholeFile = diff?.oldText && diff.oldText !== input.oldString;
  return {
    text: text || (typeof rawOutput === "string" ? rawOutput : ""),
    isError,
    ...isWholeFile && !isError && { hunks: hunksOf(diff.oldText!, diff.newText) },
    ...images.length > 0 && { images },
  };
}
