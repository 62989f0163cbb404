import { LIMITS } from "../protocol/limits.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import type { SearchIndex } from "./search_index.ts";
import type { SearchSource } from "./search_sources.ts";
import { itemText, resultText, searchable } from "./search_text.ts";

const STEP_BYTES = 512 * 1024;
const CHUNK_CHARACTERS = 32 * 1024;

function eventText(event: ConversationEvent): string {
  if (event.type === "item") return itemText(event.item);
  return event.type === "tool_result" ? resultText(event.result) : "";
}

/**
 * Does a few milliseconds' work on bringing a source into the index, and says whether it is up to date.
 * One with no title is not this project's, and is only noted as seen.
 */
export function indexStep(index: SearchIndex, source: SearchSource, title?: string): boolean {
  const { id, size, modifiedAt } = source;
  const known = index.session(id);
  if (known && (known.lastBytes !== source.markAt(known.readTo) || (title === undefined && known.readTo > 0))) {
    index.removeSome(id);
    return false;
  }

  const readFrom = known?.readTo ?? 0;
  let [readTo, text, isDone] = [readFrom, "", true];
  for (const { events, end } of title === undefined ? [] : source.eventsFrom(readFrom)) {
    isDone = readTo - readFrom < STEP_BYTES && text.length < CHUNK_CHARACTERS;
    if (!isDone) break;
    for (const part of events.map(eventText).filter(Boolean)) {
      text += `${searchable(part.slice(0, LIMITS.promptCharacters))}\n`;
    }
    readTo = end;
  }
  const lastBytes = source.markAt(readTo);
  const session = { id, title: searchable(title ?? ""), size: isDone ? size : 0, modifiedAt, readTo, lastBytes };
  index.append(session, readFrom, text);
  return isDone && index.session(id)?.readTo === readTo;
}
