import { createHash } from "node:crypto";
import type { Attachment, Draft, Prompt } from "../protocol/prompt.ts";
import type { RecordStore } from "./record_store.ts";
import type { Stored } from "./records.ts";

type Row = Stored<"outbox">;
type StoredDraft = Row["draft"];

export interface OutboxContents extends Pick<Row, "acceptedIds"> {
  draft: Draft;
  queue: Prompt[];
  sent?: Prompt;
  returned?: { count: number; draft: Draft };
}

const keys = new WeakMap<Attachment, string>();

/** The same for attachments that are alike, and worked out once for each. */
export function attachmentKey(attachment: Attachment): string {
  const key = keys.get(attachment) ??
    Object.values(attachment).reduce((hash, part) => hash.update(`${part}`).update("\0"), createHash("sha256"))
      .digest("hex");
  keys.set(attachment, key);
  return key;
}

/** A session's outbox on disk. Each attachment is a record of its own, so that a key press does not write it again. */
export class OutboxRecord {
  readonly #records: RecordStore;
  readonly #sessionId: string;

  constructor(records: RecordStore, sessionId: string) {
    this.#records = records;
    this.#sessionId = sessionId;
  }

  read(): OutboxContents | undefined {
    const row = this.#records.get("outbox", this.#sessionId, "");
    if (!row) return undefined;
    const found = new Map<string, Attachment | undefined>();
    const resolve = (key: string): Attachment[] => {
      const attachment = found.get(key) ?? this.#records.get("attachment", this.#sessionId, key);
      found.set(key, attachment);
      return attachment ? [attachment] : [];
    };
    const filled = <Each extends StoredDraft>(each: Each): Omit<Each, "attachments"> & Draft => ({
      ...each,
      attachments: each.attachments.flatMap((entry) => typeof entry === "string" ? resolve(entry) : [entry]),
    });
    const { draft, queue, sent, returned, acceptedIds } = row;
    return {
      acceptedIds,
      draft: filled(draft),
      queue: queue.map(filled),
      ...sent && { sent: filled(sent) },
      ...returned && { returned: { ...returned, draft: filled(returned.draft) } },
    };
  }

  /** @throws {DockError} If it cannot be saved. What was stored before then stays whole. */
  save(contents: OutboxContents): void {
    const unused = this.#write(contents, "put");
    try {
      for (const key of unused) this.#records.delete("attachment", this.#sessionId, key);
    } catch { /* The next save tries again. */ }
  }

  /** For what has happened whether or not it can be saved now. */
  note(contents: OutboxContents): void {
    try {
      this.save(contents);
    } catch {
      this.#write(contents, "putOrReport");
    }
  }

  /** Returns the keys of the stored attachments that are no longer needed. */
  #write({ draft, queue, sent, returned, acceptedIds }: OutboxContents, put: "put" | "putOrReport"): string[] {
    const stored = this.#storedKeys();
    const used = new Set<string>();
    const store = (attachment: Attachment): string => {
      const key = attachmentKey(attachment);
      if (!stored.includes(key) && !used.has(key)) this.#records[put]("attachment", this.#sessionId, key, attachment);
      used.add(key);
      return key;
    };
    const keyed = <Each extends Draft>(each: Each): Omit<Each, "attachments"> & StoredDraft => (
      { ...each, attachments: each.attachments.map(store) }
    );
    this.#records[put]("outbox", this.#sessionId, "", {
      acceptedIds,
      draft: keyed(draft),
      queue: queue.map(keyed),
      sent: sent && keyed(sent),
      returned: returned && { ...returned, draft: keyed(returned.draft) },
    });
    return stored.filter((key) => !used.has(key));
  }

  /** Asked each time, since another host may have the session too. */
  #storedKeys(): string[] {
    try {
      return this.#records.keys("attachment", this.#sessionId);
    } catch {
      // The write that follows says why.
      return [];
    }
  }
}
