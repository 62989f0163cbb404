import type { Item } from "../../../host/protocol/items.ts";

/** A finished delegate's conversation, ending in its result: once, though that is usually its last reply too. */
export function endingInResult(items: Item[], result: string): Item[] {
  const last = items.at(-1);
  if (last?.kind === "text" && last.text.includes(result.trim())) return items;
  const end = items.findLastIndex((item) => item.kind !== "text" || !result.includes(item.text.trim())) + 1;
  return [...items.slice(0, end), { id: items[end]?.id ?? "result", kind: "text", text: result }];
}
