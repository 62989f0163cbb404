import { statSync } from "node:fs";
import { readRuns } from "../../harnesses/claude/transcript/read_page.ts";
import type { Item } from "../../protocol/items.ts";
import { itemText, type Query, searchable } from "./search_text.ts";

const KEEP_MS = 60_000;

/** Each item's id and text, oldest first. */
type Texts = Map<string, string>;

async function readTexts(path: string, leaf?: string): Promise<Texts> {
  const texts: [string, string][] = [];
  for await (const { items } of readRuns(path, { leaf })) {
    for (const item of items.toReversed()) texts.push([item.id, searchable(itemText(item))]);
  }
  return new Map(texts.reverse());
}

/** Finds text in a whole conversation. The last one read is kept for a while, since each key press is a query. */
export class ConversationFinder {
  #kept?: { version: string; texts: Promise<Texts> };
  #timer?: ReturnType<typeof setTimeout>;

  /** @param liveItems The end of the conversation, some of which the CLI may not have written down yet. */
  async find(query: Query, stored: { path: string; leaf?: string } | undefined, liveItems: Item[]): Promise<string[]> {
    const texts: Texts = stored ? await this.#textsOf(stored.path, stored.leaf) : new Map();
    const found = new Set<string>();
    for (const [id, text] of texts) if (query.pattern.test(text)) found.add(id);
    for (const item of liveItems) if (query.pattern.test(searchable(itemText(item)))) found.add(item.id);
    return [...found];
  }

  forget(): void {
    clearTimeout(this.#timer);
    this.#kept = undefined;
  }

  #textsOf(path: string, leaf?: string): Promise<Texts> {
    const { size, mtimeMs } = statSync(path);
    const version = JSON.stringify([path, leaf, size, mtimeMs]);
    const kept = this.#kept?.version === version ? this.#kept : { version, texts: readTexts(path, leaf) };
    this.forget();
    this.#kept = kept;
    this.#timer = setTimeout(() => this.forget(), KEEP_MS);
    return kept.texts;
  }
}
