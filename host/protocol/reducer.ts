import type { Item } from "./items.ts";
import type { ConversationEvent, SessionEvent, SessionView } from "./session.ts";

function upsert<Entry extends { id: string }>(entries: Entry[], entry: Entry): Entry[] {
  const index = entries.findLastIndex(({ id }) => id === entry.id);
  return index < 0 ? [...entries, entry] : entries.with(index, entry);
}

function change(items: Item[], itemId: string, changed: (item: Item) => Item): Item[] {
  const index = items.findLastIndex(({ id }) => id === itemId);
  const item = items[index];
  return item ? items.with(index, changed(item)) : items;
}

export function reduceItems(items: Item[], event: ConversationEvent): Item[] {
  switch (event.type) {
    case "item":
      return upsert(items, event.item);
    case "item_removed":
      return items.filter(({ id }) => id !== event.itemId);
    case "delta":
      return change(
        items,
        event.itemId,
        (item) => "streaming" in item ? { ...item, text: item.text + event.text } : item,
      );
    case "tool_result":
      return change(items, event.itemId, (item) => item.kind === "tool" ? { ...item, result: event.result } : item);
  }
}

/** The one way in which a session's view changes, in the host and in every page. Unknown events change nothing. */
export function reduce(view: SessionView, event: SessionEvent): SessionView {
  switch (event.type) {
    case "item":
    case "item_removed":
    case "delta":
    case "tool_result": {
      const id = event.delegationId;
      if (id === undefined) return { ...view, items: reduceItems(view.items, event) };
      return {
        ...view,
        delegateItems: { ...view.delegateItems, [id]: reduceItems(view.delegateItems[id] ?? [], event) },
      };
    }
    case "info":
      return { ...view, info: event.info };
    case "draft":
      return { ...view, draft: event.draft };
    case "draft_text":
      return { ...view, draft: { ...view.draft, text: event.text } };
    case "approval":
      return { ...view, approvals: upsert(view.approvals, event.approval) };
    case "approval_closed":
      return { ...view, approvals: view.approvals.filter(({ id }) => id !== event.approvalId) };
    case "delegation":
      return {
        ...view,
        delegations: upsert(view.delegations, event.delegation).sort((a, b) => a.startedAt - b.startedAt),
      };
    case "reloaded":
      return { ...view, items: event.items, before: event.before };
    default:
      return view;
  }
}
