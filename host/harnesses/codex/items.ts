import { parse as parseShell } from "shell-quote";
import type { DiffHunk, Item, ToolItem } from "../../protocol/items.ts";
import { problem } from "../../protocol/problem.ts";
import type { FileChange, ThreadItem } from "./protocol.ts";

/** The command as the model wrote it, without the `bash -lc '…'` that Codex puts around it. */
export function innerCommand(command: string): string {
  if (!/^(\/usr)?\/bin\/(ba|z)?sh -l?c ('[^']*'|[\w./-]+)$/.test(command)) return command;
  return String(parseShell(command)[2]);
}

function hunksOf(diff: string): DiffHunk[] {
  return diff.split(/^(?=@@ )/m).flatMap((part) => {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(part);
    const lines = part.split("\n").filter((line) => /^[ +-]/.test(line));
    return header ? [{ oldStart: Number(header[1]), newStart: Number(header[2]), lines }] : [];
  });
}

function sideOf(hunks: DiffHunk[], otherSign: string): string {
  return hunks.flatMap(({ lines }) => lines.filter((line) => line[0] !== otherSign)).map((line) => line.slice(1))
    .join("\n");
}

/** One changed file as a call of Claude Code's `Write` or `Edit`. */
export function editOf({ path, kind, diff }: FileChange): Pick<ToolItem, "name" | "input"> & { hunks?: DiffHunk[] } {
  if (kind.type === "add") return { name: "Write", input: { file_path: path, content: diff } };
  if (kind.type !== "update") return { name: "Delete", input: { file_path: path } };
  const hunks = hunksOf(diff);
  const input = { file_path: path, old_string: sideOf(hunks, "+"), new_string: sideOf(hunks, "-") };
  return kind.move_path ? { name: "Move", input: { ...input, to: kind.move_path } } : { name: "Edit", input, hunks };
}

/** The rows for one of Codex's items. A kind that is not known here has none. */
export function toItems(item: ThreadItem, done: boolean): Item[] {
  const { id } = item;
  const streaming = done ? {} : { streaming: true as const };
  const status = "status" in item ? item.status : "completed";
  const isError = status !== "completed";
  const tool = (name: string, input: ToolItem["input"], text = "", hunks?: DiffHunk[]): ToolItem => {
    const result = { text: text || (isError ? status : ""), isError, ...hunks && !isError && { hunks } };
    return { kind: "tool", id, name, input, ...done && { result } };
  };

  switch (item.type) {
    case "agentMessage":
      return [{ kind: "text", id, text: item.text, ...streaming }];
    case "reasoning":
      return [{ kind: "thinking", id, text: item.summary.join("\n\n"), ...streaming }];
    case "commandExecution":
      return [tool("Bash", { command: innerCommand(item.command) }, item.aggregatedOutput ?? "")];
    case "fileChange":
      return item.changes.map(editOf).map(({ name, input, hunks }, index) => ({
        ...tool(name, input, "", hunks),
        id: `${id}:${index}`,
      }));
    case "mcpToolCall": {
      const text = item.error?.message ?? item.result?.content.map((block) => block.text ?? "").join("\n");
      return [tool(`mcp__${item.server}__${item.tool}`, item.arguments ?? {}, text)];
    }
    case "webSearch":
      return [tool("WebSearch", { query: item.query })];
    case "subAgentActivity": {
      if (item.kind !== "started" || !item.model) return [];
      const started = problem("harnessStartedAgent", "Codex", item.agentPath, item.model);
      return [{ kind: "notice", id, severity: "info", problem: started }];
    }
    case "contextCompaction":
      return done ? [{ kind: "compaction", id }] : [];
    default:
      return [];
  }
}
