import type { FoundPart, ItemMatches } from "../protocol/history.ts";
import type { Item } from "../protocol/items.ts";
import { MATCHES_PER_ITEM } from "../protocol/limits.ts";
import type { StoredConversation } from "../sessions/stored_conversation.ts";
import { Pacer } from "../store/pacer.ts";
import { itemText, type Query, searchable, sieveFor } from "./search_text.ts";

/** The items that hold the query, newest first. */
export function findIn(items: Item[], { pattern }: Query): ItemMatches[] {
  return items
    .map((item) => ({
      itemId: item.id,
      count: searchable(itemText(item)).split(pattern, MATCHES_PER_ITEM + 1).length - 1,
    }))
    .filter(({ count }) => count > 0).reverse();
}

/** Searches back from a cursor, or from the end, until the conversation's start or until the time is up. */
export async function findStored(
  conversation: Pick<StoredConversation, "runs">,
  query: Query,
  { from, withinMs = Infinity }: { from?: string; withinMs?: number } = {},
): Promise<FoundPart> {
  const deadline = performance.now() + withinMs;
  const pacer = new Pacer();
  const matches: ItemMatches[] = [];
  for await (const { items, before } of conversation.runs(from, sieveFor(query))) {
    matches.push(...findIn(items, query));
    if (!pacer.isDue) continue;
    if (performance.now() > deadline) return { matches, next: before };
    await pacer.pause();
  }
  return { matches };
}
