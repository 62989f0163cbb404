import { LIMITS } from "../protocol/limits.ts";
import { dockError } from "../protocol/problem.ts";
import type { Draft, Prompt } from "../protocol/prompt.ts";
import type { RecordStore } from "../store/record_store.ts";
import type { Stored } from "../store/records.ts";
import type { EventLog } from "./event_log.ts";
import { checkPrompt } from "./prompt_limits.ts";

type Contents = Stored<"outbox">;

export const EMPTY_DRAFT: Draft = { text: "", attachments: [] };
const KEPT_IDS = 2 * LIMITS.queuedPrompts;

function joined(drafts: Draft[]): Draft {
  return {
    text: drafts.map(({ text }) => text).filter(Boolean).join("\n\n"),
    attachments: drafts.flatMap(({ attachments }) => attachments),
  };
}

/** All that a person has typed into a session and that is not in its transcript yet. */
export class Outbox {
  readonly #log: EventLog;
  /** Absent under `run`: the stored draft and queue are some page's, and must not be written over. */
  readonly #records?: RecordStore;
  #contents: Contents;

  constructor(log: EventLog, records: RecordStore | undefined) {
    this.#log = log;
    this.#records = records;
    this.#contents = records?.get("outbox", log.view.info.id, "") ?? { draft: EMPTY_DRAFT, queue: [], acceptedIds: [] };
  }

  get sent(): Prompt | undefined {
    return this.#contents.sent;
  }

  get queue(): Prompt[] {
    return this.#contents.queue;
  }

  has(promptId: string): boolean {
    return this.#contents.acceptedIds.includes(promptId);
  }

  /** Shows what was stored. */
  publish(): void {
    this.#show(this.#contents);
  }

  saveDraft(draft: Draft, { author, seenReturns }: { author?: string; seenReturns?: number } = {}): void {
    const kept = this.#withUnseen(draft, seenReturns);
    this.#save({ draft: kept }, kept === draft ? author : undefined);
  }

  /**
   * Takes a prompt out of the draft and into the queue, or straight into `sent` where it starts a turn now.
   * @throws {DockError} If it is past a limit or cannot be stored; the draft then stays.
   */
  accept(prompt: Prompt, startsNow: boolean, seenReturns?: number): void {
    checkPrompt(prompt);
    if (this.queue.length >= LIMITS.queuedPrompts) throw dockError("queueFull", LIMITS.queuedPrompts);
    const acceptedIds = [...this.#contents.acceptedIds, prompt.id].slice(-KEPT_IDS);
    const draft = this.#withUnseen(EMPTY_DRAFT, seenReturns);
    this.#save({ draft, acceptedIds, ...startsNow ? { sent: prompt } : { queue: [...this.queue, prompt] } });
  }

  /** Puts a prompt of the host's making at the head of the queue, and leaves the draft as it is. */
  putFirst(prompt: Prompt): void {
    this.#note({ queue: [prompt, ...this.queue] });
  }

  /** Replaces a queued prompt's text or, with none, withdraws it. */
  changeQueued(promptId: string, text?: string): void {
    const prompt = this.queue.find(({ id }) => id === promptId);
    if (!prompt || this.#log.view.info.steering?.includes(promptId)) throw dockError("alreadySent");
    const replacement = text === undefined ? [] : [{ ...prompt, text }];
    replacement.forEach(checkPrompt);
    this.#save({ queue: this.queue.flatMap((each) => each === prompt ? replacement : [each]) });
  }

  /** The running turn has taken it. */
  dropQueued(promptId: string): void {
    this.#note({ queue: this.queue.filter(({ id }) => id !== promptId) });
  }

  takeNext(): Prompt | undefined {
    const [sent, ...queue] = this.queue;
    if (sent) this.#note({ sent, queue });
    return sent;
  }

  /** The sent prompt is in the transcript. */
  settle(): void {
    if (this.sent) this.#note({ sent: undefined });
  }

  /** Puts what waits back before the draft, where nothing runs without the user's word. */
  returnToDraft({ includingSent }: { includingSent: boolean }): void {
    const { sent, queue } = this.#contents;
    const waiting = includingSent && sent ? [sent, ...queue] : queue;
    if (waiting.length === 0) return;
    this.#note({
      queue: [],
      ...includingSent && { sent: undefined },
      ...this.#returning(joined(waiting)),
    });
  }

  putBeforeDraft(draft: Draft): void {
    this.#note(this.#returning(draft));
  }

  #returning(draft: Draft): Partial<Contents> {
    const count = (this.#contents.returned?.count ?? 0) + 1;
    return { draft: joined([draft, this.#contents.draft]), returned: { count, draft } };
  }

  /** A call that was on its way during a crash knows nothing of the prompts that came back, and must not wipe them. */
  #withUnseen(draft: Draft, seenReturns = Infinity): Draft {
    const { returned } = this.#contents;
    return returned && seenReturns < returned.count ? joined([returned.draft, draft]) : draft;
  }

  #save(patch: Partial<Contents>, author?: string): void {
    this.#records?.put("outbox", this.#log.view.info.id, "", { ...this.#contents, ...patch });
    this.#show(patch, author);
  }

  #note(patch: Partial<Contents>): void {
    this.#records?.putOrReport("outbox", this.#log.view.info.id, "", { ...this.#contents, ...patch });
    this.#show(patch);
  }

  #show(patch: Partial<Contents>, author?: string): void {
    this.#contents = { ...this.#contents, ...patch };
    if (patch.draft) this.#log.append({ type: "draft", draft: patch.draft, author });
    if (patch.returned) this.#log.updateInfo({ draftReturns: patch.returned.count });
    if (patch.queue) this.#log.updateInfo({ queue: patch.queue });
  }
}
