import type { HarnessSet } from "../harnesses/harness_set.ts";
import type { Place } from "../harnesses/process/program.ts";
import type { Label, Transcript, Transcripts } from "../harnesses/transcripts.ts";
import type { HarnessId } from "../protocol/models.ts";
import type { HostPlace } from "../store/place.ts";
import type { RecordStore } from "../store/record_store.ts";
import type { SessionRecord } from "../store/records.ts";
import type { SessionMemory } from "./session_memory.ts";
import { StoredConversation } from "./stored_conversation.ts";

const threadKey = (harness: HarnessId, nativeId: string): string => `${harness}:${nativeId}`;

/** The project's sessions as they are stored, by every harness and by the host. Nothing here loads a session. */
export class StoredSessions {
  /** Where the harnesses' stores look for the project. */
  readonly place: Place;
  readonly #records: RecordStore;
  readonly #harnesses: HarnessSet;
  readonly #stores = new Map<HarnessId, Transcripts | undefined>();

  constructor({ project, env }: HostPlace, records: RecordStore, harnesses: HarnessSet) {
    this.place = { cwd: project, env };
    this.#records = records;
    this.#harnesses = harnesses;
  }

  /** Loads the reader of a harness's store. What follows needs that to have been done, and is synchronous. */
  async loadStore(id: HarnessId): Promise<Transcripts | undefined> {
    if (!this.#stores.has(id)) this.#stores.set(id, await this.#harnesses.find(id)?.transcripts?.());
    return this.#stores.get(id);
  }

  store(id: HarnessId): Transcripts | undefined {
    return this.#stores.get(id);
  }

  /** A harness files a session in one of our worktrees under that folder. */
  placeOf({ worktree }: SessionRecord): Place {
    return worktree ? { ...this.place, cwd: worktree.folder } : this.place;
  }

  transcript(record: SessionRecord, harness: HarnessId): Transcript | undefined {
    const found = this.#find(record, harness);
    const cwd = !found && this.store(harness) && this.#moveBesides(record, harness)?.movedTo;
    return cwd ? this.#find(record, harness, { ...this.place, cwd }) : found;
  }

  conversation(id: string, record: SessionRecord, harness = record.harness ?? ""): StoredConversation {
    const folder = this.#moveBesides(record, harness)?.folder ?? record.worktree?.folder;
    return new StoredConversation(this.#records, id, harness, this.transcript(record, harness), record, folder);
  }

  /** Makes a thread part of a session, so that it is not listed as one of its own. */
  claim(harness: HarnessId, nativeId: string, sessionId: string): void {
    this.#records.putOrReport("thread", this.place.cwd, threadKey(harness, nativeId), { harness, nativeId, sessionId });
  }

  /** Names a session in its harness's store, and in its record where that store takes no name or has had none. */
  async rename(memory: SessionMemory, title: string): Promise<void> {
    const transcript = this.transcript(memory.values, memory.harness);
    await transcript?.rename?.(title);
    if (!transcript?.rename || memory.values.title !== undefined) memory.save({ title });
  }

  /** The session with this id, or that which a harness's id belongs to. One from a terminal has a record made up. */
  async find(id: string): Promise<{ id: string; record: SessionRecord } | undefined> {
    const project = this.place.cwd;
    const record = this.#records.get("session", id, "");
    await Promise.all(Object.keys(record?.threads ?? {}).map((harness) => this.loadStore(harness)));
    // Its project may have been renamed since.
    const isHere = record && (record.project === project || this.transcript(record, record.harness ?? ""));
    if (isHere && (record.project !== project || Object.values(record.threads).some(({ nativeId }) => nativeId))) {
      return { id, record: { ...record, project } };
    }

    for (const { id: harness } of this.#harnesses.all) {
      const owner = this.#records.get("thread", project, threadKey(harness, id))?.sessionId ?? id;
      if (owner !== id) return await this.find(owner);
      if (isHere && harness !== record.harness || !(await this.loadStore(harness))?.find(this.place, id)) continue;
      const thread = { ...isHere && record.threads[harness], nativeId: id };
      return { id, record: { ...isHere && record, project, harness, threads: { [harness]: thread } } };
    }
    return isHere ? { id, record } : undefined;
  }

  async findConversation(id: string): Promise<StoredConversation | undefined> {
    const found = await this.find(id);
    return found && this.conversation(found.id, found.record);
  }

  /**
   * One for each session, in no order. Some may turn out not to be the project's, which their `label` tells.
   * A record with no title and no worktree adds nothing to its transcript, and is not read: the host's own items always bring one.
   */
  async list(): Promise<StoredConversation[]> {
    const claims = this.#records.list("thread", this.place.cwd);
    const owners = new Map(claims.map(({ harness, nativeId, sessionId }) => [threadKey(harness, nativeId), sessionId]));
    const recorded = this.#records.sessionsBeyondTranscripts(this.place.cwd);
    const transcripts = new Map<string, Transcript>();
    const conversations: StoredConversation[] = [];
    for (const { id: harness } of this.#harnesses.all) {
      for (const transcript of (await this.loadStore(harness))?.list(this.place) ?? []) {
        const key = threadKey(harness, transcript.nativeId);
        const id = owners.get(key) ?? transcript.nativeId;
        if (recorded.has(id)) transcripts.set(key, transcript);
        else conversations.push(new StoredConversation(this.#records, id, harness, transcript));
      }
    }
    for (const [id, record] of recorded) {
      const { harness = "", threads } = record;
      const listed = transcripts.get(threadKey(harness, threads[harness]?.nativeId ?? ""));
      // A store may list another folder's thread, which only that folder's place labels.
      const isPlain = !record.worktree && (Object.keys(threads).length === 1 || listed?.label());
      const transcript = isPlain ? listed : this.transcript(record, harness);
      conversations.push(new StoredConversation(this.#records, id, harness, transcript, record));
    }
    return conversations;
  }

  #find(record: SessionRecord, harness: HarnessId, place = this.placeOf(record)): Transcript | undefined {
    const nativeId = record.threads[harness]?.nativeId;
    return nativeId === undefined ? undefined : this.store(harness)?.find(place, nativeId);
  }

  /** Where the session moved while on another harness. It stays there, and what begins there is filed there. */
  #moveBesides(record: SessionRecord, harness: HarnessId): Label | undefined {
    return Object.keys(record.threads).values().filter((other) => other !== harness)
      .map((other) => this.#find(record, other)?.label()).find((label) => label?.movedTo);
  }
}
