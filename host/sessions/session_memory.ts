import type { HarnessId } from "../protocol/models.ts";
import type { RecordStore } from "../store/record_store.ts";
import type { SessionRecord, Thread } from "../store/records.ts";

const KNOWN_PROMPTS = 100;

/** `thread` changes that of the harness which the session is on once the rest has been applied. */
export type MemoryPatch = Partial<SessionRecord> & { thread?: Thread };

/** A session's record. A change is merged into what is stored, since another host may have the session too. */
export class SessionMemory {
  readonly #records: RecordStore;
  readonly #sessionId: string;
  readonly #defaultHarness: () => HarnessId;
  #values: SessionRecord;

  constructor(records: RecordStore, sessionId: string, values: SessionRecord, defaultHarness: () => HarnessId) {
    this.#records = records;
    this.#sessionId = sessionId;
    this.#values = values;
    this.#defaultHarness = defaultHarness;
  }

  get values(): Readonly<SessionRecord> {
    return this.#values;
  }

  get harness(): HarnessId {
    return this.#values.harness ?? this.#defaultHarness();
  }

  get thread(): Readonly<Thread> {
    return this.#values.threads[this.harness] ?? {};
  }

  /** Whether there is a conversation, on any harness. */
  get hasBegun(): boolean {
    return Object.values(this.#values.threads).some(({ nativeId, missed }) => nativeId || missed);
  }

  /** For a person's choice, which must fail where it cannot be kept. */
  save(patch: MemoryPatch): void {
    this.#records.put("session", this.#sessionId, "", this.#with(this.#stored ?? this.#values, patch));
    this.#values = this.#with(this.#values, patch);
  }

  /** For what has happened anyway. */
  note(patch: MemoryPatch): void {
    this.#records.putOrReport("session", this.#sessionId, "", this.#with(this.#stored ?? this.#values, patch));
    this.#values = this.#with(this.#values, patch);
  }

  /** The patch that marks a change to the conversation. */
  get revised(): MemoryPatch {
    return { revision: (this.#values.revision ?? 0) + 1, updatedAt: Date.now() };
  }

  /** The thread's known prompts with these added. */
  knowing(...promptIds: (string | undefined)[]): string[] {
    const all = [...this.thread.knownPrompts ?? [], ...promptIds.filter((id) => id !== undefined)];
    return [...new Set(all)].slice(-KNOWN_PROMPTS);
  }

  /** Whether another host has changed the conversation. */
  get isBehind(): boolean {
    return this.#stored?.revision !== this.#values.revision;
  }

  reread(): void {
    this.#values = this.#stored ?? this.#values;
  }

  get #stored(): SessionRecord | undefined {
    return this.#records.get("session", this.#sessionId, "");
  }

  #with(base: SessionRecord, { thread, ...patch }: MemoryPatch): SessionRecord {
    const record = { ...base, ...patch };
    if (!thread) return record;
    const harness = patch.harness ?? this.harness;
    return { ...record, threads: { ...record.threads, [harness]: { ...record.threads[harness], ...thread } } };
  }
}
