import type { HistoryState } from "../protocol/history.ts";
import { DockError, dockError } from "../protocol/problem.ts";
import type { StoredConversation } from "../sessions/stored_conversation.ts";
import { isDamage, setAside } from "../store/database.ts";
import { Pacer } from "../store/pacer.ts";
import type { HostPlace } from "../store/place.ts";
import { unlessUnreadable } from "../store/unreadable.ts";
import { cacheFile } from "./cache_file.ts";
import { indexStep } from "./index_step.ts";
import { SearchIndex } from "./search_index.ts";
import { type SearchSource, sourceIdsOf, sourcesOf } from "./search_sources.ts";
import { type Query, searchable } from "./search_text.ts";
import type { Matcher, SessionList } from "./session_list.ts";

/** A search waits for the index to catch up on this much. Past it, progress shows and results are partial. */
const QUIET_BYTES = 2 * 1024 * 1024;
const PROGRESS_MS = 250;

/** Keeps the search index in step with the stored sessions, a few milliseconds at a time, and searches it. */
export class HistorySearch {
  readonly #path: string;
  readonly #list: SessionList;
  readonly #publish: (state: HistoryState) => void;
  #openIndex?: SearchIndex;
  #update?: { finished: Promise<void>; isLong: boolean };
  /** Why the last long update ended early. */
  #failure?: unknown;
  #isClosed = false;

  constructor(place: HostPlace, list: SessionList, publish: (state: HistoryState) => void) {
    this.#path = cacheFile(place, "search-v1", "db");
    this.#list = list;
    this.#publish = publish;
  }

  /** Starts indexing what has changed. A failure is left for the next search to report. */
  prepare(list: () => Promise<StoredConversation[]>): void {
    this.#withIndex(async () => this.#catchUp(await list())).catch((error) => this.#failure = error);
  }

  /** Calls `use` with a matcher for the query, and again if the index turns out to be damaged. */
  search<Result>(query: Query, all: StoredConversation[], use: (matches: Matcher) => Promise<Result>): Promise<Result> {
    return this.#withIndex(async () => {
      const failure = this.#failure;
      this.#failure = undefined;
      if (failure) throw failure;
      const sessions = await this.#catchUp(all);
      const candidates = this.#index.candidates(query);
      const pacer = new Pacer();
      return await use(async ({ id, record }) => {
        const [transcriptId, ownId] = sourceIdsOf(id);
        for (const chunkId of [ownId, transcriptId].flatMap((each) => candidates.get(each) ?? [])) {
          if (pacer.isDue) await pacer.pause();
          const snippet = this.#index.snippet(chunkId, query);
          if (snippet) return { snippet };
        }
        const title = record?.title ? searchable(record.title) : sessions.get(transcriptId)?.title;
        return query.pattern.test(title ?? "") ? {} : undefined;
      });
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#update?.finished.catch(() => {});
    this.#closeIndex();
  }

  get #index(): SearchIndex {
    return this.#openIndex ??= new SearchIndex(this.#path);
  }

  #closeIndex(): void {
    this.#openIndex?.close();
    this.#openIndex = undefined;
  }

  async #withIndex<Result>(action: () => Promise<Result>, mayRebuild = true): Promise<Result> {
    try {
      return await action();
    } catch (error) {
      if (error instanceof DockError) throw error;
      if (!mayRebuild || !isDamage(error)) throw dockError("searchIndexFailed", (error as Error).message);
      this.#closeIndex();
      setAside(this.#path);
      return await this.#withIndex(action, false);
    }
  }

  /** Gives the indexed sessions once a short update has ended, or at once during a long one. */
  async #catchUp(all: StoredConversation[]): Promise<ReturnType<SearchIndex["sessions"]>> {
    while (this.#update && !this.#update.isLong) await this.#update.finished;
    const indexed = this.#index.sessions();
    if (this.#update) return indexed;

    const gone = new Set(indexed.keys());
    let unreadBytes = 0;
    const stale = all.flatMap(sourcesOf).filter(({ id, size, modifiedAt }) => {
      gone.delete(id);
      const known = indexed.get(id);
      unreadBytes += size < (known?.size ?? 0) ? size : size - (known?.size ?? 0);
      return known?.size !== size || known.modifiedAt !== modifiedAt;
    });
    if (stale.length === 0 && gone.size === 0) return indexed;

    const isLong = unreadBytes > QUIET_BYTES;
    const finished = this.#indexAll(stale, gone, isLong).finally(() => {
      this.#update = undefined;
      if (isLong) this.#publish({});
    });
    this.#update = { finished, isLong };
    if (isLong) finished.catch((error) => this.#failure = error);
    else await finished;
    return this.#index.sessions();
  }

  async #indexAll(stale: SearchSource[], gone: Set<string>, showsProgress: boolean): Promise<void> {
    const pacer = new Pacer();
    const repeat = async (step: () => boolean | undefined): Promise<void> => {
      do if (pacer.isDue) await pacer.pause(); while (!this.#isClosed && step());
    };
    let shownAt = -Infinity;
    for (const [done, source] of stale.entries()) {
      if (showsProgress && performance.now() - shownAt > PROGRESS_MS) {
        shownAt = performance.now();
        this.#publish({ indexing: { done, total: stale.length } });
      }
      if (this.#isClosed) return;
      const title = this.#list.labelOf(source.conversation)?.title;
      await repeat(() => unlessUnreadable(() => !indexStep(this.#index, source, title)));
    }
    for (const id of gone) await repeat(() => this.#index.removeSome(id));
  }
}
