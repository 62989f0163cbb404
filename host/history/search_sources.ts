import type { Transcript } from "../harnesses/transcripts.ts";
import type { Item } from "../protocol/items.ts";
import type { StoredConversation } from "../sessions/stored_conversation.ts";
import { LineFile } from "../store/line_file.ts";

const SAMPLE_BYTES = 96;

/** Something that the index reads from start to end, and later only what was added. */
export interface SearchSource extends Pick<Transcript, "size" | "modifiedAt" | "eventsFrom"> {
  id: string;
  conversation: StoredConversation;
  /** Stays the same for as long as what lies before `offset` does. */
  markAt(offset: number): string;
}

/** The ids of the sources that a session can have: its transcript, and the items that the host keeps itself. */
export const sourceIdsOf = (sessionId: string): [string, string] => [sessionId, `${sessionId}:own`];

function sampleBefore(path: string, offset: number): string {
  using file = new LineFile(path);
  return offset > file.size ? "" : file.read(Math.max(0, offset - SAMPLE_BYTES), offset).toString("base64");
}

function transcriptSource(id: string, conversation: StoredConversation, transcript: Transcript): SearchSource {
  const { path, size, modifiedAt } = transcript;
  return {
    id,
    conversation,
    size,
    modifiedAt,
    eventsFrom: (offset) => transcript.eventsFrom(offset),
    markAt: (offset) => sampleBefore(path, offset),
  };
}

/** An offset counts items. They can change in place, so they are read anew after each turn. */
function ownSource(id: string, conversation: StoredConversation): SearchSource {
  const { revision = 0, updatedAt = 0 } = conversation.record ?? {};
  let items: Item[] | undefined;
  return {
    id,
    conversation,
    size: revision + 1,
    modifiedAt: updatedAt,
    *eventsFrom(offset) {
      items ??= conversation.ownItems();
      for (let at = offset; at < items.length; at++) {
        yield { events: [{ type: "item", item: items[at]! }], end: at + 1 };
      }
      items = undefined;
    },
    markAt: () => `${revision}:${updatedAt}`,
  };
}

export function sourcesOf(conversation: StoredConversation): SearchSource[] {
  const { transcript, record } = conversation;
  const [transcriptId, ownId] = sourceIdsOf(conversation.id);
  return [
    ...transcript ? [transcriptSource(transcriptId, conversation, transcript)] : [],
    ...record ? [ownSource(ownId, conversation)] : [],
  ];
}
