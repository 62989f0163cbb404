import type { Item } from "../protocol/items.ts";
import { reduceItems } from "../protocol/reducer.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import type { RecordStore } from "../store/record_store.ts";

const STREAM_SAVE_MS = 500;
/** Owned by the child rather than its session, so that a fork of the session finds them too. */
const KIND = "childItem";

export function storedItems(records: RecordStore, childId: string): Item[] {
  return records.list<Item>(KIND, childId)
    .map((item) => "streaming" in item ? { ...item, streaming: undefined } : item);
}

/** Stores a child's conversation as it happens, a row per item, so that a killed host loses half a second at most. */
export class ChildLog {
  #items: Item[] = [];

  readonly #unsaved = new Set<string>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly records: RecordStore, readonly childId: string) {}

  get items(): Item[] {
    return this.#items;
  }

  add(event: ConversationEvent): void {
    this.#items = reduceItems(this.#items, event);
    const id = event.type === "item" ? event.item.id : event.itemId;

    this.#unsaved.add(id);
    if (event.type === "delta") this.#timer ??= setTimeout(() => this.save(), STREAM_SAVE_MS);
    else this.save();
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const id of this.#unsaved) {
      const item = this.#items.findLast((each) => each.id === id);
      if (item) this.records.putOrReport(KIND, this.childId, id, item);
      else this.records.delete(KIND, this.childId, id);
    }
    this.#unsaved.clear();
  }
}
