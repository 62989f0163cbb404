import { statSync } from "node:fs";
import type { Item, Page } from "../../../protocol/items.ts";
import { dockError } from "../../../protocol/problem.ts";
import { promptTitle } from "../../../rules/titles.ts";
import type { Facts, Label, Transcript, Transcripts } from "../../transcripts.ts";
import { chatFiles, type ChatMessage, messagesIn, readMessages, rowsBackward, rowsFrom } from "./chat_file.ts";
import { conversationOf, draftOf, isPrompt, itemsOf } from "./chat_items.ts";

const RUN_ITEMS = 50;

const isReply = ({ type, model }: ChatMessage): boolean => type === "gemini" && Boolean(model);

/** The first prompt, in one line. Nothing for a child, or for a file that only a listing of models has left. */
function readTitle(path: string): string | undefined {
  let title: string | undefined;
  for (const { row } of rowsFrom(path)) {
    if (row.$set?.agentDockRole === "child") return undefined;
    for (const message of messagesIn(row)) {
      const draft = draftOf(message);
      if (isPrompt(message)) title = "";
      if (draft) return promptTitle(draft);
    }
  }
  return title;
}

function readLabel(path: string, modifiedAt: number): Label | undefined {
  const title = readTitle(path);
  if (title === undefined) return undefined;
  let updatedAt: number | undefined;
  for (const row of rowsBackward(path)) {
    for (const message of messagesIn(row).toReversed()) {
      if (isReply(message) || isPrompt(message)) updatedAt ||= Date.parse(message.timestamp ?? "");
      if (isReply(message)) return { title, updatedAt: updatedAt || modifiedAt, modelId: message.model };
    }
  }
  return { title, updatedAt: updatedAt || modifiedAt };
}

function factsOf(messages: ChatMessage[]): Facts {
  const replyAt = messages.findLastIndex(isReply);
  const reply = messages[replyAt];
  const promptId = messages.slice(0, replyAt).findLast(isPrompt)?.id;
  const { input, output = 0 } = messages.findLast(({ tokens }) => tokens)?.tokens ?? {};
  return {
    lastPromptId: messages.findLast(isPrompt)?.id,
    lastAnswer: reply && promptId
      ? { promptId, at: Date.parse(reply.timestamp ?? "") || 0, modelId: reply.model! }
      : undefined,
    contextTokens: input === undefined ? undefined : input + output,
  };
}

/** A cursor is the id of the item that a run ends before. */
function* runsOf(items: Item[], before?: string): Generator<Page> {
  let end = before === undefined ? items.length : items.findIndex(({ id }) => id === before);
  if (end < 0) throw dockError("badHistoryCursor");
  while (end > 0) {
    const start = Math.max(0, end - RUN_ITEMS);
    yield { items: items.slice(start, end), ...start > 0 && { before: items[start]!.id } };
    end = start;
  }
}

function transcriptOf(nativeId: string, path: string): Transcript[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return [{
    nativeId,
    path,
    size: stats.size,
    modifiedAt: stats.mtimeMs,
    label: () => readLabel(path, stats.mtimeMs),
    facts: () => Promise.try(() => factsOf(readMessages(path))),
    async *runs(before) {
      yield* runsOf(conversationOf(readMessages(path)), before);
    },
    eventsFrom: (offset) =>
      rowsFrom(path, offset).map(({ row, end }) => ({
        events: messagesIn(row).flatMap(itemsOf).map((item) => ({ type: "item" as const, item })),
        end,
      })),
    holds: (messageId) => rowsFrom(path).some(({ row }) => messagesIn(row).some(({ id }) => id === messageId)),
  }];
}

/** Gemini CLI's chat files, under `~/.gemini/tmp`. */
export const geminiTranscripts: Transcripts = {
  keepsItemIds: false,
  list: (place) => [...chatFiles(place)].flatMap(([nativeId, path]) => transcriptOf(nativeId, path)),
  find(place, nativeId) {
    const path = chatFiles(place, nativeId).get(nativeId);
    return path ? transcriptOf(nativeId, path)[0] : undefined;
  },
  resumeInTerminal: ({ env: { GEMINI_CLI_HOME } }, nativeId) => ({
    args: ["--resume", nativeId],
    env: GEMINI_CLI_HOME ? { GEMINI_CLI_HOME } : {} as Record<string, string>,
  }),
};
