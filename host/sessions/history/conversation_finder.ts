import { Buffer } from "node:buffer";
import { statSync } from "node:fs";
import { Pacer } from "../../harnesses/claude/transcript/pacer.ts";
import { readRuns } from "../../harnesses/claude/transcript/read_page.ts";
import type { Item } from "../../protocol/items.ts";
import { itemText, type Query, searchable } from "./search_text.ts";

const KEEP_MS = 60_000;
const BATCH_ITEMS = 200;

/** Some items, newest first, with a line of text for each. As bytes they take a fraction of the memory of strings. */
interface Batch {
  ids: string[];
  lines: Buffer;
}

function toBatch(items: Item[]): Batch {
  const lines = items.map((item) => searchable(itemText(item)));
  return { ids: items.map(({ id }) => id), lines: Buffer.from(lines.join("\n")) };
}

function idsMatching({ ids, lines }: Batch, { pattern }: Query): string[] {
  const text = lines.toString();
  return pattern.test(text) ? text.split("\n").flatMap((line, at) => pattern.test(line) ? ids[at]! : []) : [];
}

async function readBatches(path: string, leaf?: string): Promise<Batch[]> {
  const batches: Batch[] = [];
  const pending: Item[] = [];
  for await (const { items } of readRuns(path, { leaf })) {
    pending.push(...items.toReversed());
    if (pending.length >= BATCH_ITEMS) batches.push(toBatch(pending.splice(0)));
  }
  return [...batches, toBatch(pending)];
}

/** Finds text in a whole conversation. The last one read is kept for a while, since each key press is a query. */
export class ConversationFinder {
  #kept?: { version: string; batches: Promise<Batch[]> };
  #timer?: ReturnType<typeof setTimeout>;

  /**
   * Gives the ids of the matching items, oldest first.
   * @param liveItems The end of the conversation, some of which the CLI may not have written down yet.
   */
  async find(query: Query, stored: { path: string; leaf?: string } | undefined, liveItems: Item[]): Promise<string[]> {
    const batches = stored ? await this.#batchesOf(stored.path, stored.leaf) : [];
    const pacer = new Pacer();
    const found: string[] = [];
    for (const batch of batches) {
      if (pacer.isDue) await pacer.pause();
      found.push(...idsMatching(batch, query));
    }
    return [...new Set([...found.reverse(), ...idsMatching(toBatch(liveItems), query)])];
  }

  forget(): void {
    clearTimeout(this.#timer);
    this.#kept = undefined;
  }

  #batchesOf(path: string, leaf?: string): Promise<Batch[]> {
    const { size, mtimeMs } = statSync(path);
    const version = JSON.stringify([path, leaf, size, mtimeMs]);
    const kept = this.#kept?.version === version ? this.#kept : { version, batches: readBatches(path, leaf) };
    this.forget();
    this.#kept = kept;
    this.#timer = setTimeout(() => this.forget(), KEEP_MS);
    return kept.batches;
  }
}
