import { existsSync } from "node:fs";
import pLimit from "p-limit";
import type { Facts, Transcript } from "../harnesses/transcripts.ts";
import type { Item } from "../protocol/items.ts";
import { problem } from "../protocol/problem.ts";
import type { ConversationEvent, SessionInfo } from "../protocol/session.ts";
import type { EventLog } from "./event_log.ts";
import { ItemLog, storedItems } from "./item_log.ts";
import type { Services } from "./services.ts";
import type { SessionMemory } from "./session_memory.ts";
import type { StoredConversation } from "./stored_conversation.ts";

const HELD_ITEMS = 200;
const KEPT_PROMPTS = 100;

/** Keeps what a session shows level with what is stored, which a terminal or another host may also write, or delete. */
export class LiveConversation {
  readonly #services: Pick<Services, "records" | "stored" | "attended">;
  readonly #log: EventLog;
  readonly #memory: SessionMemory;
  readonly #onLoaded: (facts: Facts) => Promise<void>;
  readonly #oneAtATime = pLimit(1);
  /** The last message that was read from the transcript, then those that were sent since. */
  #promptIds: (string | undefined)[] = [];
  /** The transcript's size when it was read, until an agent of ours can have written to it. */
  #readSize?: number;
  /** Stores the turn under way, on a harness whose transcript cannot give it back as it was shown. */
  #recording?: ItemLog;

  constructor(
    services: Pick<Services, "records" | "stored" | "attended">,
    log: EventLog,
    memory: SessionMemory,
    onLoaded: (facts: Facts) => Promise<void>,
  ) {
    this.#services = services;
    this.#log = log;
    this.#memory = memory;
    this.#onLoaded = onLoaded;
  }

  get stored(): StoredConversation {
    return this.#services.stored.conversation(this.#id, this.#memory.values, this.#memory.harness);
  }

  get transcript(): Transcript | undefined {
    return this.#services.stored.transcript(this.#memory.values, this.#memory.harness);
  }

  /** Whether the harness had stored the conversation, and no longer has it. */
  get isLost(): boolean {
    return !!this.#memory.thread.hadTranscript && !this.transcript;
  }

  get ownItems(): Item[] {
    return storedItems(this.#services.records, this.#id);
  }

  get #id(): string {
    return this.#log.view.info.id;
  }

  get #worktree(): SessionInfo["worktree"] {
    const { worktree } = this.#memory.values;
    return worktree &&
      { id: worktree.id, branch: worktree.branch, ...!existsSync(worktree.folder) && { isGone: true } };
  }

  /** Fills the session from what is stored, in place of what it showed. */
  async load(): Promise<void> {
    const memory = this.#memory;
    await this.#services.stored.loadStore(memory.harness);
    await this.#applyStoredRewind();
    const { stored } = this;
    const { transcript } = stored;
    const facts = await transcript?.facts() ?? {};
    this.#promptIds = [facts.lastPromptId];
    this.#readSize = transcript?.size;
    if (transcript && !memory.thread.hadTranscript) memory.note({ thread: { hadTranscript: true } });
    const { title = memory.values.title ?? this.#log.view.info.title, folder } = stored.label() ?? {};
    this.#log.updateInfo({
      title,
      folder: folder ?? memory.values.worktree?.folder,
      worktree: this.#worktree,
      ...this.isLost && { problem: problem("sessionNotFound", this.#id) },
    });
    await this.reloadItems();
    await this.#onLoaded(facts);
  }

  async reloadItems(): Promise<void> {
    this.#log.append({ type: "reloaded", ...await this.stored.page() });
  }

  /** Whether the conversation went on, or was rewound, elsewhere. That goes by its content: clocks can be set back. */
  async hasNews(): Promise<boolean> {
    if (this.#memory.isBehind) return true;
    const { transcript } = this;
    if (!transcript) return false;
    if (this.#readSize !== undefined) return transcript.size !== this.#readSize;
    const { lastPromptId } = await transcript.facts();
    const at = this.#promptIds.lastIndexOf(lastPromptId);
    // Our latest messages may not be written yet. If they are, and yet are not its last, it was rewound.
    return at < 0 || this.#promptIds.slice(at + 1).some((id) => id && transcript.holds(id));
  }

  /** Takes in any news. `onNews` comes first, since an agent that is open knows nothing of them. */
  catchUp(onNews: () => void): Promise<void> {
    return this.#oneAtATime(async () => {
      // Its worktree may have been removed.
      if (this.#log.view.info.folder) this.#followFolder();
      if (!await this.hasNews()) return;
      onNews();
      this.#memory.reread();
      await this.load();
    });
  }

  agentOpened(): void {
    this.#readSize = undefined;
  }

  /** Counts all that the transcript holds now as this session's own doing. */
  async acknowledge(): Promise<void> {
    const { lastPromptId, lastAnswer } = await this.transcript?.facts() ?? {};
    if (!this.#promptIds.includes(lastPromptId)) this.#promptIds = [lastPromptId];
    this.#memory.note({ thread: { knownPrompts: this.#memory.knowing(lastPromptId, lastAnswer?.promptId) } });
  }

  /** Copies what only the transcript has into the host's own items. */
  async keepTranscriptItems(): Promise<void> {
    const { stored } = this;
    const items = await stored.transcriptItems();
    if (items.length === 0) return;
    const { records } = this.#services;
    const afterItemId = await stored.lastTranscriptItemId();
    records.atomically(() => {
      for (const item of items) records.put("item", this.#id, item.id, item);
      this.#memory.save({ title: this.#log.view.info.title, thread: { afterItemId } });
    });
  }

  /** Whether the host has to store this harness's turns itself. */
  get needsRecording(): boolean {
    return !this.#services.stored.store(this.#memory.harness)?.keepsItemIds;
  }

  /** A message is going to the agent. `shown` is its item, where it has one. */
  sending(messageId: string, shown?: Item): void {
    this.#promptIds = [...this.#promptIds.slice(-KEPT_PROMPTS), messageId];
    if (!this.needsRecording) return;
    this.#memory.note({ thread: { isRecording: true } });
    this.#recording = new ItemLog(this.#services.records, this.#id);
    if (shown) this.#recording.add({ type: "item", item: shown });
  }

  /** A prompt has joined the turn under way. */
  joined(prompt: Item): void {
    this.#promptIds = [...this.#promptIds, prompt.id];
    this.#memory.note({ thread: { knownPrompts: this.#memory.knowing(prompt.id) } });
    this.add({ type: "item", item: prompt });
  }

  /** Shows an event of the session's own conversation. */
  add(event: ConversationEvent): void {
    if (this.needsRecording) (this.#recording ??= new ItemLog(this.#services.records, this.#id)).add(event);
    this.#log.append(event);
  }

  /** Whether a message that was cut off has been stored. One that nothing came of is taken out of the host's items. */
  reclaim(messageId: string): boolean {
    if (!this.needsRecording) return this.transcript?.holds(messageId) ?? false;
    this.#recording?.save();
    const { records } = this.#services;
    const items = this.ownItems;
    if (items.at(-1)?.id !== messageId) return items.some(({ id }) => id === messageId);
    records.delete("item", this.#id, messageId);
    return false;
  }

  /** After a turn, however it ended. */
  settle(): Promise<void> {
    this.#recording?.save();
    this.#recording = undefined;
    return this.#oneAtATime(async () => {
      if (this.#memory.thread.isRecording) {
        const afterItemId = await this.stored.lastTranscriptItemId();
        await this.acknowledge();
        this.#memory.note({ thread: { afterItemId, isRecording: undefined } });
      }
      // The turn may have moved the session, as into a worktree.
      this.#followFolder();
    });
  }

  /** Keeps a session that is open all day as small as one just opened: a page asks for the rest when it needs it. */
  async letGoOfOldItems(runningDelegates: ReadonlySet<string>): Promise<void> {
    const log = this.#log;
    // `run` sums up the whole turn, and ends.
    if (!this.#services.attended) return;
    const delegateItems = Object.entries(log.view.delegateItems).filter(([id]) => runningDelegates.has(id));
    log.trim({ delegateItems: Object.fromEntries(delegateItems) });

    if (log.view.items.length <= HELD_ITEMS) return;
    const { items: [first], before } = await this.stored.page();
    const start = log.view.items.findIndex(({ id }) => id === first?.id);
    if (start > 0) log.trim({ items: log.view.items.slice(start), before });
  }

  #followFolder(): void {
    const label = this.stored.label();
    if (label) this.#log.updateInfo({ folder: label.folder, worktree: this.#worktree });
  }

  /** Format 1 kept a rewind in the database until the next turn. It now goes into the transcript. */
  async #applyStoredRewind(): Promise<void> {
    const { leaf, knownUntil = 0 } = this.#memory.thread;
    if (!leaf) return;
    const { transcript } = this;
    if (((await transcript?.facts())?.lastAnswer?.at ?? 0) <= knownUntil) await transcript?.endAt?.(leaf);
    this.#memory.note({ thread: { leaf: undefined } });
  }
}
