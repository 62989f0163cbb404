import * as z from "zod/mini";
import { returning } from "./command.ts";
import type { Page } from "./items.ts";
import type { HarnessId } from "./models.ts";

export interface HistoryEntry {
  id: string;
  title: string;
  /** Milliseconds since the epoch. */
  updatedAt: number;
  archived: boolean;
  /** What it last ran on. */
  harness?: HarnessId;
  modelId?: string;
  /** In a search, the text around the first match. */
  snippet?: string;
}

export interface HistoryList {
  entries: HistoryEntry[];
  hasMore: boolean;
  /** Set where a search outside the archive would find a session in it. */
  matchInArchive?: true;
}

export interface HistoryState {
  /** Set while the search index is being built. */
  indexing?: { done: number; total: number };
}

const sessionId = z.guid();

export interface ItemMatches {
  itemId: string;
  /** How often the text stands in the item, up to `MATCHES_PER_ITEM`. */
  count: number;
}

export interface FoundPart {
  /** Newest first. The first two parts can overlap. */
  matches: ItemMatches[];
  /** Where the search goes on, unless it has reached the conversation's start. */
  next?: string;
}

export const historyCommands = {
  /** This project's sessions, newest first; with a query, those whose title or text holds it. */
  "history.list": returning<HistoryList>()(z.object({
    query: z.optional(z.string()),
    archived: z.optional(z.boolean()),
    offset: z.optional(z.int().check(z.minimum(0))),
    limit: z.optional(z.int().check(z.positive())),
  })),
  /** The last prompts of this project's latest sessions, each once, newest first. */
  "history.prompts": returning<string[]>()(z.object({})),
  "history.page": returning<Page>()(z.object({ sessionId, before: z.string() })),
  /** All items in the conversation that hold the text, oldest first. */
  "history.find": returning<ItemMatches[]>()(z.object({ sessionId, query: z.string() })),
  /** The same, a moment's worth at a time. With no `from`, the part is the open session's latest items. */
  "history.findPart": returning<FoundPart>()(z.object({ sessionId, query: z.string(), from: z.optional(z.string()) })),
  "history.rename": returning()(z.object({ sessionId, title: z.string() })),
  "history.archive": returning()(z.object({ sessionId, archived: z.boolean() })),
  "history.exportMarkdown": returning<string>()(z.object({ sessionId, language: z.enum(["en", "ja"]) })),
  /** The shell line that resumes the session in a terminal. */
  "history.terminalCommand": returning<string>()(z.object({ sessionId })),
};
