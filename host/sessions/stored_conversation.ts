import type { Label, Sieve, Transcript } from "../harnesses/transcripts.ts";
import type { Item, Page } from "../protocol/items.ts";
import type { HarnessId } from "../protocol/models.ts";
import type { RecordStore } from "../store/record_store.ts";
import type { SessionRecord } from "../store/records.ts";
import { atRest, storedItems } from "./item_log.ts";

const OWN_CURSOR = /^own:(\d*)$/;
const OWN_RUN_ITEMS = 50;
const FIRST_PAGE_ITEMS = 100;
/** Whoever goes back is likely to go further, as Find does, so each page is this many times as long as the last. */
const PAGE_GROWTH = 1.25;
const MOST_PAGE_ITEMS = 1000;

/**
 * A session's conversation as it is stored: first the items that the host keeps itself, then what the transcript of its
 * harness has after those. The host keeps the segments on harnesses that the session has left, and the turns of a
 * harness whose transcript is missing or names its items otherwise.
 */
export class StoredConversation {
  constructor(
    private readonly records: RecordStore,
    readonly id: string,
    readonly harness: HarnessId,
    /** That of the harness which it is on now. */
    readonly transcript: Transcript | undefined,
    /** May be absent where the transcript tells all. */
    readonly record?: SessionRecord,
    /** Where it goes on, unless its transcript names a folder. */
    private readonly folder?: string,
  ) {}

  /** Changes whenever the conversation or its label may have. */
  get version(): string {
    const { transcript, record } = this;
    return [transcript?.path, transcript?.size, transcript?.modifiedAt, record?.revision, record?.title].join(" ");
  }

  ownItems(): Item[] {
    return storedItems(this.records, this.id);
  }

  get hasOwnItems(): boolean {
    return this.record !== undefined && this.records.page("item", this.id, { limit: 1 }).values.length > 0;
  }

  /** Nothing where there is no conversation, or none of this project. */
  label(): Label | undefined {
    const label = this.transcript?.label();
    if (!this.record || (!label && !this.hasOwnItems)) return label;
    const { title, updatedAt = 0, threads } = this.record;
    return {
      ...label,
      folder: label?.folder ?? this.folder,
      title: title ?? label?.title ?? "",
      updatedAt: Math.max(label?.updatedAt ?? 0, updatedAt),
      modelId: label?.modelId ?? threads[this.harness]?.modelId,
    };
  }

  /** The whole conversation as short runs of items, the last run first. */
  async *runs(before?: string, sieve?: Sieve): AsyncGenerator<Page> {
    const place = OWN_CURSOR.exec(before ?? "");
    if (!place) {
      const intoOwn = this.hasOwnItems && { before: "own:" };
      for await (const run of this.#transcriptRuns(before, sieve)) yield run.before ? run : { ...run, ...intoOwn };
      if (!intoOwn) return;
    }
    let row = Number(place?.[1]) || undefined;
    do {
      const page = this.records.page("item", this.id, { before: row, limit: OWN_RUN_ITEMS });
      row = page.before;
      yield { items: page.values.map(atRest), ...row !== undefined && { before: `own:${row}` } };
    } while (row !== undefined);
  }

  /** The conversation's end, or the page before a cursor that an earlier page gave. */
  async page(cursor?: string): Promise<Page> {
    const [, size = FIRST_PAGE_ITEMS, start = cursor] = /^(\d+)\/(.+)$/.exec(cursor ?? "") ?? [];
    const limit = Math.min(Number(size), MOST_PAGE_ITEMS);
    const runs: Page[] = [];
    let count = 0;
    for await (const run of this.runs(start)) {
      runs.push(run);
      count += run.items.length;
      if (count >= limit) break;
    }
    const before = runs.at(-1)?.before;
    const items = runs.reverse().flatMap((run) => run.items);
    return before ? { items, before: `${Math.ceil(limit * PAGE_GROWTH)}/${before}` } : { items };
  }

  /** What the transcript has after the host's own items, oldest first. */
  async transcriptItems(): Promise<Item[]> {
    return (await Array.fromAsync(this.#transcriptRuns())).reverse().flatMap(({ items }) => items);
  }

  /** The id of the transcript's very last item. */
  async lastTranscriptItemId(): Promise<string | undefined> {
    for await (const { items } of this.transcript?.runs() ?? []) if (items.length > 0) return items.at(-1)!.id;
  }

  async *#transcriptRuns(before?: string, sieve?: Sieve): AsyncGenerator<Page> {
    const { afterItemId, isRecording } = this.record?.threads[this.harness] ?? {};
    if (!this.transcript || isRecording) return;
    // A sieve could leave out the item at which the host's own take over.
    for await (const run of this.transcript.runs(before, afterItemId ? undefined : sieve)) {
      const covered = afterItemId ? run.items.findIndex(({ id }) => id === afterItemId) : -1;
      if (covered >= 0) return yield { items: run.items.slice(covered + 1) };
      yield run;
    }
  }
}
