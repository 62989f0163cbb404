import type { Item } from "../protocol/items.ts";
import { reduceItems } from "../protocol/reducer.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import type { RecordStore } from "../store/record_store.ts";

const STREAM_SAVE_MS = 500;

/** An item as it reads once nothing adds to it any more. */
export function atRest(item: Item): Item {
  return "streaming" in item ? { kind: item.kind, id: item.id, text: item.text } : item;
}

/** @param owner A session or a delegation. A delegation owns its items, so that a fork of its session finds them too. */
export function storedItems(records: RecordStore, owner: string): Item[] {
  return records.list("item", owner).map(atRest);
}

/** Stores a conversation as it happens, a row per item, so that a killed host loses half a second at most. */
export class ItemLog {
  #items: Item[] = [];
  readonly #unsaved = new Set<string>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly records: RecordStore, private readonly owner: string) {}

  /** Those that were added here. */
  get items(): Item[] {
    return this.#items;
  }

  add(event: ConversationEvent): void {
    this.#items = reduceItems(this.#items, event);
    this.#unsaved.add(event.type === "item" ? event.item.id : event.itemId);
    if (event.type === "delta") this.#timer ??= setTimeout(() => this.save(), STREAM_SAVE_MS);
    else this.save();
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const id of this.#unsaved) {
      const item = this.#items.findLast((each) => each.id === id);
      if (item) this.records.putOrReport("item", this.owner, id, item);
      else this.records.delete("item", this.owner, id);
    }
    this.#unsaved.clear();
  }
}
