import { Buffer } from "node:buffer";
import type { ItemMatches } from "../protocol/history.ts";
import type { Item } from "../protocol/items.ts";
import { MATCHES_PER_ITEM } from "../protocol/limits.ts";
import type { StoredConversation } from "../sessions/stored_conversation.ts";
import { Pacer } from "../store/pacer.ts";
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

function matchesIn({ ids, lines }: Batch, { pattern }: Query): ItemMatches[] {
  const text = lines.toString();
  if (!pattern.test(text)) return [];
  const everywhere = new RegExp(pattern, `${pattern.flags}g`);
  return text.split("\n").flatMap((line, at) => {
    const count = Math.min(line.match(everywhere)?.length ?? 0, MATCHES_PER_ITEM);
    return count > 0 ? { itemId: ids[at]!, count } : [];
  });
}

async function readBatches(conversation: StoredConversation): Promise<Batch[]> {
  const batches: Batch[] = [];
  const pending: Item[] = [];
  for await (const { items } of conversation.runs()) {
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
   * Gives the matching items, oldest first.
   * @param liveItems The end of the conversation, some of which the CLI may not have written down yet.
   */
  async find(
    query: Query,
    stored: StoredConversation,
    liveItems: Item[],
  ): Promise<ItemMatches[]> {
    const batches = await this.#batchesOf(stored);
    const pacer = new Pacer();
    const found: ItemMatches[] = [];
    for (const batch of batches) {
      if (pacer.isDue) await pacer.pause();
      found.push(...matchesIn(batch, query));
    }
    const all = [...found.reverse(), ...matchesIn(toBatch(liveItems), query)];
    return [...new Map(all.map((each) => [each.itemId, each])).values()];
  }

  forget(): void {
    clearTimeout(this.#timer);
    this.#kept = undefined;
  }

  #batchesOf(conversation: StoredConversation): Promise<Batch[]> {
    const version = `${conversation.id} ${conversation.version}`;
    const kept = this.#kept?.version === version ? this.#kept : { version, batches: readBatches(conversation) };
    this.forget();
    this.#kept = kept;
    this.#timer = setTimeout(() => this.forget(), KEEP_MS);
    return kept.batches;
  }
}
