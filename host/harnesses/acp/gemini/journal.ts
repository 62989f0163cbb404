import { appendFileSync, existsSync, statSync } from "node:fs";
import type { OpenOptions } from "../../harness.ts";
import type { Place } from "../../process/program.ts";
import type { Journal } from "../profile.ts";
import {
  chatFiles,
  type ChatMessage,
  messagesIn,
  readMessages,
  type Row,
  rowsBackward,
  rowsFrom,
} from "./chat_file.ts";
import { cardOf, isPrompt, requestOf } from "./chat_items.ts";

/** Follows a conversation's chat file, which has each request's model and tokens and each tool call's input. */
export function openJournal(place: Place, nativeId: string, role: OpenOptions["role"]): Journal | undefined {
  const path = place.remote ? undefined : chatFiles(place, nativeId).get(nativeId);
  if (!path) return undefined;
  // Gemini CLI ignores keys that it does not know.
  const mark = ($set: Row["$set"]): void => appendFileSync(path, `${JSON.stringify({ $set })}\n`);
  // It stores every conversation, and a child's is to stay out of History.
  if (role === "child") mark({ agentDockRole: "child" });
  let offset = statSync(path).size;
  let promptId: string | undefined;
  const booked = new Set<string>();
  return {
    read() {
      const messages: ChatMessage[] = [];
      for (const { row, end } of existsSync(path) ? rowsFrom(path, offset) : []) {
        offset = end;
        // A row with many messages writes earlier ones anew.
        if (row.id) messages.push(...messagesIn(row));
      }
      promptId = messages.findLast(isPrompt)?.id ?? promptId;
      return {
        requests: messages.flatMap(requestOf).filter(({ id }) => !booked.has(id) && booked.add(id)),
        // An MCP tool's stored name does not say where its server's name ends.
        calls: messages.flatMap(({ toolCalls = [] }) => toolCalls).filter(({ name }) => !/^mcp_/.test(name))
          .map((call) => ({ id: call.id, ...cardOf(call) })),
      };
    },
    keepIfDropped(account) {
      if (existsSync(path) && !readMessages(path).some(({ id }) => id === promptId)) {
        mark({ agentDockDropped: account });
      }
    },
    beginTurn() {
      promptId = undefined;
      for (const row of existsSync(path) ? rowsBackward(path) : []) {
        if (row.$set?.agentDockDropped || messagesIn(row).some(isPrompt)) return row.$set?.agentDockDropped;
      }
    },
  };
}
