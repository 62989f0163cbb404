import type { Label } from "../harnesses/transcripts.ts";
import type { HistoryEntry } from "../protocol/history.ts";
import type { StoredConversation } from "../sessions/stored_conversation.ts";
import { Pacer } from "../store/pacer.ts";
import type { HostPlace } from "../store/place.ts";
import { unlessUnreadable } from "../store/unreadable.ts";
import { cacheFile } from "./cache_file.ts";
import { MessageTimes } from "./message_times.ts";

export type ListEntry = Omit<HistoryEntry, "archived">;

/** Tells whether a session matches, and with what text. */
export type Matcher = (conversation: StoredConversation) => Promise<{ snippet?: string } | undefined>;

type Placed = Pick<ListEntry, "id" | "updatedAt">;

const newestFirst = (a: Placed, b: Placed): number => b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : 1);

function changedAt({ transcript, record }: StoredConversation): number {
  return Math.max(transcript?.modifiedAt ?? 0, record?.updatedAt ?? 0);
}

/** Puts stored sessions in order, opening only those that could be among the newest. */
export class SessionList {
  readonly #times: MessageTimes;
  readonly #labels = new Map<string, { version: string; label?: Label }>();

  constructor(place: HostPlace) {
    this.#times = new MessageTimes(cacheFile(place, "times-v1", "json"));
  }

  /** The `count` sessions that match and have the latest messages, newest first. */
  async newest(conversations: StoredConversation[], count: number, matches?: Matcher): Promise<ListEntry[]> {
    const hopefuls = conversations
      .map((each) => ({ id: each.id, updatedAt: this.#times.latest(each.id, changedAt(each)), conversation: each }))
      .sort(newestFirst);
    const pacer = new Pacer();
    const entries: ListEntry[] = [];
    for (const hopeful of hopefuls) {
      if (entries.length === count && newestFirst(entries.at(-1)!, hopeful) < 0) break;
      if (pacer.isDue) await pacer.pause();
      const { id, conversation } = hopeful;
      const match = matches ? await matches(conversation) : {};
      const label = match && this.labelOf(conversation);
      if (!label) continue;
      const { title, updatedAt, modelId } = label;
      const entry = { id, title: title || id, updatedAt, harness: conversation.harness, modelId, ...match };
      entries.splice(entries.findLastIndex((other) => newestFirst(other, entry) < 0) + 1, 0, entry);
      if (entries.length > count) entries.pop();
    }
    this.#times.save();
    return entries;
  }

  /** Gives nothing for a file that is not a conversation of this project. */
  labelOf(conversation: StoredConversation): Label | undefined {
    const { id, version } = conversation;
    const known = this.#labels.get(id);
    if (known?.version === version) return known.label;
    const label = unlessUnreadable(() => conversation.label());
    this.#labels.set(id, { version, label });
    if (label) this.#times.note(id, changedAt(conversation), label.updatedAt);
    return label;
  }

  close(): void {
    this.#times.save();
  }
}
