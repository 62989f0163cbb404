import { appendFileSync, existsSync, statSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { lastReply } from "../../../rules/reply.ts";
import type { OpenOptions } from "../../harness.ts";
import type { Place } from "../../process/program.ts";
import type { Journal, SubagentRun } from "../profile.ts";
import { chatFiles, type ChatMessage, messagesIn, namesIn, readMessages, type Row, rowsFrom } from "./chat_file.ts";
import { cardOf, conversationOf, requestOf, textOf } from "./chat_items.ts";

/** Gemini CLI stores every conversation. This row, which it ignores, keeps a child's out of History. */
const CHILD_MARK: Row = { $set: { agentDockRole: "child" } };

export function readSubagentRun(path: string): SubagentRun {
  const messages = readMessages(path);
  const items = conversationOf(messages).filter(({ kind }) => kind !== "prompt");
  const last = messages.flatMap(({ toolCalls = [] }) => toolCalls).findLast(({ name }) => name === "complete_task");
  const [result] = Object.values(last?.args ?? {});
  return {
    agentId: parse(path).name,
    task: textOf(messages.find(({ type }) => type === "user")?.content),
    result: typeof result === "string" ? result : JSON.stringify(result) ?? lastReply(items),
    requests: messages.flatMap(requestOf),
    items,
  };
}

/** Follows a conversation's chat file, which has each request's model and tokens and each tool call's input. */
export function openJournal(place: Place, nativeId: string, role: OpenOptions["role"]): Journal | undefined {
  const path = place.remote ? undefined : chatFiles(place, nativeId).get(nativeId);
  if (!path) return undefined;
  if (role === "child") appendFileSync(path, `${JSON.stringify(CHILD_MARK)}\n`);
  let offset = statSync(path).size;
  const booked = new Set<string>();
  const subagentFolder = join(dirname(path), nativeId);
  const knownSubagents = new Set(namesIn(subagentFolder));
  return {
    read() {
      const messages: ChatMessage[] = [];
      for (const { row, end } of existsSync(path) ? rowsFrom(path, offset) : []) {
        offset = end;
        // A row with many messages writes earlier ones anew.
        if (row.id) messages.push(...messagesIn(row));
      }
      return {
        requests: messages.flatMap(requestOf).filter(({ id }) => !booked.has(id) && booked.add(id)),
        // An MCP tool's stored name does not say where its server's name ends.
        calls: messages.flatMap(({ toolCalls = [] }) => toolCalls).filter(({ name }) => !/^mcp_/.test(name))
          .map((call) => ({ id: call.id, ...cardOf(call) })),
      };
    },
    readSubagent() {
      // It runs its tools one at a time.
      const name = namesIn(subagentFolder).find((each) => each.endsWith(".jsonl") && !knownSubagents.has(each));
      if (!name) return undefined;
      knownSubagents.add(name);
      return readSubagentRun(join(subagentFolder, name));
    },
  };
}
