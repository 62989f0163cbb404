import type { Item } from "../../protocol/items.ts";
import { reduceItems } from "../../protocol/reducer.ts";
import type { ConversationEvent } from "../../protocol/session.ts";
import type { RecordStore } from "../../store/record_store.ts";

interface StoredItem {
  position: number;
  item: Item;
}

const STREAM_SAVE_MS = 500;
const kindOf = (childId: string): string => `childItem/${childId}`;

export function storedItems(records: RecordStore, sessionId: string, childId: string): Item[] {
  return records.list<StoredItem>(kindOf(childId), sessionId)
    .sort((first, second) => first.position - second.position)
    .map(({ item }) => "streaming" in item ? { ...item, streaming: undefined } : item);
}

/** Stores a child's conversation as it happens, a row per item, so that a killed host loses half a second at most. */
export class ChildLog {
  #items: Item[] = [];
  readonly #positions = new Map<string, number>();
  readonly #unsaved = new Set<string>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly records: RecordStore, readonly sessionId: string, readonly childId: string) {}

  get items(): Item[] {
    return this.#items;
  }

  add(event: ConversationEvent): void {
    this.#items = reduceItems(this.#items, event);
    const id = event.type === "item" ? event.item.id : event.itemId;
    if (!this.#positions.has(id)) this.#positions.set(id, this.#positions.size);
    this.#unsaved.add(id);
    if (event.type === "delta") this.#timer ??= setTimeout(() => this.save(), STREAM_SAVE_MS);
    else this.save();
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const id of this.#unsaved) {
      const item = this.#items.findLast((each) => each.id === id);
      if (item) this.records.put(kindOf(this.childId), this.sessionId, id, { position: this.#positions.get(id), item });
      else this.records.delete(kindOf(this.childId), this.sessionId, id);
    }
    this.#unsaved.clear();
  }
}
