import type { Item } from "../protocol/items.ts";
import { reduceItems } from "../protocol/reducer.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import type { AgentEvent } from "./harness.ts";

/** An agent's events on their way up. They wait until they are read, and `closed` is the last. */
export class EventStream implements AsyncIterable<AgentEvent> {
  readonly #stream: ReadableStream<AgentEvent>;
  #controller?: ReadableStreamDefaultController<AgentEvent>;

  constructor() {
    this.#stream = new ReadableStream({
      start: (controller) => void (this.#controller = controller),
      cancel: () => void (this.#controller = undefined),
    });
  }

  emit(event: AgentEvent): void {
    this.#controller?.enqueue(event);
    if (event.type !== "closed") return;
    this.#controller?.close();
    this.#controller = undefined;
  }

  [Symbol.asyncIterator](): AsyncIterator<AgentEvent> {
    return this.#stream[Symbol.asyncIterator]();
  }
}

/** The items of the turn under way, for an adapter whose harness leaves some of them unfinished. */
export class TurnItems {
  #items: Item[] = [];

  constructor(private readonly onEvent: (event: ConversationEvent) => void) {}

  get all(): readonly Item[] {
    return this.#items;
  }

  emit(event: ConversationEvent): void {
    this.#items = reduceItems(this.#items, event);
    this.onEvent(event);
  }

  put(item: Item): void {
    this.emit({ type: "item", item });
  }

  find(id: string): Item | undefined {
    return this.#items.findLast((item) => item.id === id);
  }

  /** For a reply that was cut off, and comes again from its start. */
  dropStreams(): void {
    for (const item of this.#items) if ("streaming" in item) this.emit({ type: "item_removed", itemId: item.id });
  }

  endStreams(): void {
    for (const item of this.#items) {
      if ("streaming" in item) this.put({ kind: item.kind, id: item.id, text: item.text });
    }
  }

  /** Leaves nothing looking as if it were still going on. */
  endTurn(): void {
    this.endStreams();
    for (const item of this.#items) {
      if (item.kind !== "tool" || item.result) continue;
      this.emit({ type: "tool_result", itemId: item.id, result: { text: "", isError: true } });
    }
    this.#items = [];
  }
}
