import { createHash } from "node:crypto";
import { parse as parseShell } from "shell-quote";
import type { Question } from "../../protocol/approvals.ts";
import type { DiffHunk, Item, ToolItem, ToolResult } from "../../protocol/items.ts";
import { problem } from "../../protocol/problem.ts";
import { denialText } from "../denial.ts";
import type { FileUpdateChange, ThreadItem, ToolRequestUserInputQuestion } from "./generated.ts";

const SHELL = /^(\/usr(\/local)?|\/opt\/homebrew)?\/bin\/(ba|z)?sh$/;
/** Only where Windows or an installer puts it: the model can name any program as its shell. */
const POWERSHELL =
  /^[a-z]:\\(Windows\\System32\\WindowsPowerShell\\v1\.0\\powershell|Program Files\\(PowerShell\\\d[\w-]*|WindowsApps\\Microsoft\.PowerShell_[\w.]+)\\pwsh)\.exe$/i;
/** One word as Codex quotes it: plain runs and quoted ones in which nothing is expanded. */
const WORD = /(?:'[^']*'|"(?:[^"\\$`]|\\["\\])*"|[\w./:@=+,%\]-])+/.source;
const WRAPPED = new RegExp(`^${WORD}(?: -\\w+){1,3} ${WORD}$`);

/** The script, if these words have Windows' own PowerShell run one. */
export function powerShellScript([shell = "", ...rest]: string[]): string | undefined {
  const runsScript = /^(-NoLogo )?(-NoProfile )?-Command$/.test(rest.slice(0, -1).join(" "));
  return POWERSHELL.test(shell) && runsScript ? rest.at(-1) : undefined;
}

/** The command as the model wrote it, without the `bash -lc '…'` or the PowerShell that Codex puts around it. */
export function innerCommand(command: string): string {
  const words = WRAPPED.test(command) ? parseShell(command) : [];
  if (!words.every((word) => typeof word === "string")) return command;
  const [shell = "", option = "", script] = words;
  if (words.length === 3 && SHELL.test(shell) && /^-l?c$/.test(option)) return script!;
  return powerShellScript(words) ?? command;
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
export function editOf(
  { path, kind, diff }: FileUpdateChange,
): Pick<ToolItem, "name" | "input"> & { hunks?: DiffHunk[] } {
  if (kind.type === "add") return { name: "Write", input: { file_path: path, content: diff } };
  if (kind.type !== "update") return { name: "Delete", input: { file_path: path } };
  const hunks = hunksOf(diff);
  const input = { file_path: path, old_string: sideOf(hunks, "+"), new_string: sideOf(hunks, "-") };
  return kind.move_path ? { name: "Move", input: { ...input, to: kind.move_path } } : { name: "Edit", input, hunks };
}

export function deniedResult(reason = ""): ToolResult {
  return { text: denialText(reason), isError: true, denied: { reason } };
}

/** Codex gives a plan no id, so one is made of what both its notification and its rollout hold. */
export function planItem(turnId: string, plan: { step: string; status: string }[]): ToolItem {
  const todos = plan.map(({ step, status }) => ({
    content: step,
    status: status.replace("inProgress", "in_progress"),
  }));
  const id = `${turnId}:plan:${createHash("sha256").update(JSON.stringify(todos)).digest("hex").slice(0, 12)}`;
  return { kind: "tool", id, name: "TodoWrite", input: { todos }, result: { text: "", isError: false } };
}

export function toQuestion({ question, header, options }: ToolRequestUserInputQuestion): Question {
  return { question, header, options: options ?? [], multiSelect: false };
}

/** A call of `request_user_input`, with its answers by question id once there are any. */
export function questionItem(
  id: string,
  questions: ToolRequestUserInputQuestion[],
  answers?: Partial<Record<string, { answers: string[] }>>,
): ToolItem {
  const item: ToolItem = { kind: "tool", id, name: "AskUserQuestion", input: { questions: questions.map(toQuestion) } };
  if (!answers) return item;
  const given = questions.filter(({ id }) => answers[id]).map((
    { id, question, isSecret },
  ) => [question, isSecret ? "•••" : answers[id]!.answers.join(", ")]);
  if (given.length === 0) return { ...item, result: deniedResult() };
  const text = `${given.map(([question, answer]) => `"${question}"="${answer}"`).join(", ")}.`;
  return { ...item, result: { text, isError: false, answers: Object.fromEntries(given) } };
}

/** The row that closes a turn which did not complete: it failed with this message, or else it was stopped. */
export function endingItem(turnId: string, failure?: string): Item {
  const id = `${turnId}:end`;
  return failure === undefined
    ? { kind: "notice", id, severity: "info", problem: problem("turnInterrupted") }
    : { kind: "notice", id, severity: "error", problem: problem("modelCallFailed", failure) };
}

/** The start of one of Codex's own subagents, as either version of its agent tools reports it. */
export interface Spawn {
  toolId: string;
  threadId: string;
  /** Empty where the tools give it none. */
  name: string;
  task?: string;
  model?: string;
  effort?: string;
}

export function spawnOf(item: ThreadItem): Spawn | undefined {
  if (item.type !== "subAgentActivity" && item.type !== "collabAgentToolCall") return undefined;
  const facts = { toolId: item.id, model: item.model || undefined, effort: item.reasoningEffort ?? undefined };
  if (item.type === "subAgentActivity") {
    if (item.kind !== "started") return undefined;
    return { ...facts, threadId: item.agentThreadId, name: item.agentPath.split("/").at(-1)! };
  }
  const threadId = item.tool === "spawnAgent" && item.receiverThreadIds[0];
  return threadId ? { ...facts, threadId, name: "", task: item.prompt ?? undefined } : undefined;
}

export function spawnName({ name, task = "" }: Pick<Spawn, "name" | "task">): string {
  return name || task.trim().split("\n")[0]!.slice(0, 40).toWellFormed() || "subagent";
}

interface McpBlock {
  text?: string;
  mimeType?: string;
  data?: string;
}

function mcpResult(blocks: McpBlock[]): Pick<ToolResult, "text" | "images"> {
  const images = blocks.flatMap(({ mimeType, data }) =>
    data && mimeType?.startsWith("image/") ? [{ mediaType: mimeType, base64: data }] : []
  );
  return { text: blocks.flatMap(({ text }) => text ?? []).join("\n"), ...images.length > 0 && { images } };
}

/** A refused MCP call is known only by its error. */
function statusOf(item: ThreadItem): string {
  if (item.type === "mcpToolCall" && /^user (rejected|cancelled) MCP/.test(item.error?.message ?? "")) {
    return "declined";
  }
  return "status" in item ? item.status : "completed";
}

/** The rows for one of Codex's items. A kind that is not known here has none, and neither has an empty text. */
export function toItems(item: ThreadItem, done: boolean): Item[] {
  const { id } = item;
  const status = statusOf(item);
  const isError = status !== "completed";
  const words = (kind: "text" | "thinking", text: string): Item[] =>
    text ? [{ kind, id, text, ...!done && { streaming: true } }] : [];
  const tool = (name: string, input: ToolItem["input"], { text, ...more }: Partial<ToolResult> = {}): ToolItem => {
    const result = status === "declined" ? deniedResult() : { text: text || (isError ? status : ""), isError, ...more };
    return { kind: "tool", id, name, input, ...done && { result } };
  };

  const spawn = spawnOf(item);
  if (spawn) return done ? [tool("Agent", { description: spawnName(spawn) })] : [];
  switch (item.type) {
    case "agentMessage":
    case "plan":
      return words("text", item.text);
    case "reasoning":
      return words("thinking", item.summary.join("\n\n") || item.content.join("\n\n"));
    case "commandExecution":
      return [tool("Bash", { command: innerCommand(item.command) }, { text: item.aggregatedOutput ?? "" })];
    case "fileChange":
      // The rollout keeps the files in no order.
      return item.changes.toSorted((a, b) => a.path < b.path ? -1 : 1).map(editOf).map((
        { name, input, hunks },
        index,
      ) => ({
        ...tool(name, input, hunks && !isError ? { hunks } : {}),
        id: `${id}:${index}`,
      }));
    case "mcpToolCall": {
      const result = item.error ? { text: item.error.message } : mcpResult((item.result?.content ?? []) as McpBlock[]);
      return [tool(`mcp__${item.server}__${item.tool}`, Object(item.arguments), result)];
    }
    case "webSearch":
      return [tool("WebSearch", { query: item.query })];
    case "imageView":
      return [tool("Read", { file_path: item.path })];
    case "contextCompaction":
      return done ? [{ kind: "compaction", id }] : [];
    default:
      return [];
  }
}
