import type { Item, NoticeItem } from "../protocol/items.ts";
import { problem } from "../protocol/problem.ts";

/** A harness by the name that it shows under, and the model that it runs. */
interface Side {
  name: string;
  modelId?: string;
}

const isDivider = (item: Item): item is NoticeItem => item.kind === "notice" && item.problem.code === "handedOver";
const isOfHandOver = (item: Item): boolean =>
  item.kind === "notice" && ["handedOver", "handOverShortened"].includes(item.problem.code);

/** The line that a hand-over leaves in the conversation. */
export function divider(from: Side, to: Side): NoticeItem {
  const route = problem("handedOver", from.name, from.modelId ?? "", to.name, to.modelId ?? "");
  return { kind: "notice", id: crypto.randomUUID(), severity: "info", problem: route };
}

/** The items before `end`, for a conversation that goes on from there on `next`: the last divider leads to that. */
export function itemsBefore(items: Item[], end: number, next: Side): Item[] {
  const kept = items.slice(0, end);
  const segmentEnd = kept.findLastIndex((item) => !isOfHandOver(item)) + 1;
  const leaving = items.slice(segmentEnd).find(isDivider);
  if (!leaving || kept.findLast(isDivider)?.problem.args[2] === next.name) return kept;
  const [name = "", modelId] = leaving.problem.args.map(String);
  return [...kept.slice(0, segmentEnd), ...name === next.name ? [] : [divider({ name, modelId }, next)]];
}
