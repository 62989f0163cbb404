import { fileURLToPath } from "node:url";
import { quote } from "shell-quote";
import type { FileUpdateChange, ThreadItem } from "../generated.ts";
import { powerShellScript } from "../items.ts";
import type { Payload, StoredItem } from "./rows.ts";

type StoredChanges = Record<string, { type: string; content?: string; unified_diff?: string; move_path?: string }>;

const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** A command's words as the line that the model wrote. */
export function commandLine(words: unknown): string {
  if (!Array.isArray(words)) return String(words ?? "");
  if (words.length === 3 && /(^|\/)(ba|z)?sh$/.test(words[0]) && /^-l?c$/.test(words[1])) return words[2];
  return powerShellScript(words) ?? quote(words);
}

function changesOf(changes: StoredChanges): FileUpdateChange[] {
  return Object.entries(changes).map(([path, { type, content, unified_diff, move_path = null }]) => ({
    path,
    kind: type === "add" || type === "delete" ? { type } : { type: "update", move_path },
    diff: content ?? unified_diff ?? "",
  }));
}

/** The item that a row completes. An earlier Codex stored only these two kinds, as events of their own. */
export function storedItemOf({ type, item, ...fields }: Payload): StoredItem | undefined {
  if (type === "patch_apply_end") return { ...fields, type: "FileChange", id: fields.call_id!, content: undefined };
  if (type === "sub_agent_activity") {
    return { ...fields, type: "SubAgentActivity", id: fields.event_id!, content: undefined };
  }
  return type === "item_completed" ? item : undefined;
}

/** A stored item as the app server would have sent it, so that one mapping serves both. */
export function toThreadItem(stored: StoredItem): ThreadItem {
  const fields = Object.fromEntries(Object.entries(stored).map(([name, value]) => [camelCase(name), value]));
  const type = stored.type.replace(/^./, (letter) => letter.toLowerCase());
  const differences: Record<string, () => object> = {
    agentMessage: () => ({ text: stored.content?.map(({ text }) => text).join("") }),
    reasoning: () => ({ summary: fields.summaryText ?? [], content: fields.rawContent ?? [] }),
    commandExecution: () => ({ command: commandLine(fields.command) }),
    fileChange: () => ({ changes: changesOf(Object(fields.changes)) }),
    collabAgentToolCall: () => ({
      tool: camelCase(String(fields.tool)),
      receiverThreadIds: fields.receiverThreadIds ?? [],
    }),
    imageView: () => ({ path: String(fields.path).replace(/^file:.*/, (url) => fileURLToPath(url)) }),
    extension: () => fields.kind === "web.search" ? { type: "webSearch" } : {},
  };
  return { ...fields, type, ...differences[type]?.() } as ThreadItem;
}
