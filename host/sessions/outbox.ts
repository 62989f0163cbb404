import { LIMITS } from "../protocol/limits.ts";
import { dockError } from "../protocol/problem.ts";
import type { Draft, Prompt } from "../protocol/prompt.ts";
import { attachmentKey, type OutboxContents as Contents, OutboxRecord } from "../store/outbox_record.ts";
import type { RecordStore } from "../store/record_store.ts";
import type { Client } from "./client.ts";
import type { EventLog } from "./event_log.ts";
import { checkPrompt } from "./prompt_limits.ts";
import { QueueEditors } from "./queue_editors.ts";

export const EMPTY_DRAFT: Draft = { text: "", attachments: [] };
const KEPT_IDS = 2 * LIMITS.queuedPrompts;

function joined(drafts: Draft[]): Draft {
  return {
    text: drafts.map(({ text }) => text).filter(Boolean).join("\n\n"),
    attachments: drafts.flatMap(({ attachments }) => attachments),
  };
}

/** Where a draft comes from: the page that typed it, and how many returned prompts that page knew of. */
interface Origin {
  author?: string;
  seenReturns?: number;
}

/** All that a person has typed into a session and that is not in its transcript yet. */
export class Outbox {
  readonly #log: EventLog;
  /** Absent under `run`: the stored draft and queue are some page's, and must not be written over. */
  readonly #record?: OutboxRecord;
  readonly #editors = new QueueEditors((client) => this.#editorGone(client));
  readonly #onReleased: () => void;
  #contents: Contents;
  /** The next prompt's turn has come while it was being edited. */
  #isOverdue = false;

  /** @param onReleased Told when a prompt that had to wait for its editor is free to go. */
  constructor(log: EventLog, records: RecordStore | undefined, onReleased: () => void) {
    this.#log = log;
    this.#record = records && new OutboxRecord(records, log.view.info.id);
    this.#onReleased = onReleased;
    this.#contents = this.#record?.read() ?? { draft: EMPTY_DRAFT, queue: [], acceptedIds: [] };
  }

  get sent(): Prompt | undefined {
    return this.#contents.sent;
  }

  get queue(): Prompt[] {
    return this.#contents.queue;
  }

  /** Whether the next prompt is being edited, so that it and all behind it wait. */
  get waitsForEditor(): boolean {
    return this.#editors.promptIds.some((id) => id === this.queue[0]?.id);
  }

  has(promptId: string): boolean {
    return this.#contents.acceptedIds.includes(promptId);
  }

  /** Shows what was stored. */
  publish(): void {
    this.#show(this.#contents);
  }

  saveDraft(draft: Draft, { author, seenReturns }: Origin = {}): void {
    const kept = this.#withUnseen(draft, seenReturns);
    // A client may send the same attachments with every key; only the first copy is held.
    const held = new Map(this.#contents.draft.attachments.map((each) => [attachmentKey(each), each]));
    const attachments = kept.attachments.map((each) => held.get(attachmentKey(each)) ?? each);
    this.#save({ draft: { ...kept, attachments } }, kept === draft ? author : undefined);
  }

  /** Leaves the attachments as they are. */
  saveDraftText(typed: string, { author, seenReturns }: Origin): void {
    const { text } = this.#withUnseen({ text: typed, attachments: [] }, seenReturns);
    const contents = { ...this.#contents, draft: { ...this.#contents.draft, text } };
    this.#record?.save(contents);
    this.#contents = contents;
    this.#log.append({ type: "draft_text", text, author: text === typed ? author : undefined });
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
    const prompt = this.#waiting(promptId);
    const replacement = text === undefined ? [] : [{ ...prompt, text }];
    replacement.forEach(checkPrompt);
    this.#save({ queue: this.queue.flatMap((each) => each === prompt ? replacement : [each]) });
    this.#release({ promptId });
  }

  /** Makes a queued prompt wait while a client edits it or, with no text, ends that client's edit. */
  holdQueued(client: Client, promptId: string, text?: string): void {
    if (text === undefined) return this.#release({ client, promptId });
    this.#editors.set(client, this.#waiting(promptId).id, text);
    this.#showEditors();
  }

  /** Takes the first prompt that is being edited out of the queue, as typed so far, with all behind it. */
  takeEdited(): Draft | undefined {
    const at = this.queue.findIndex(({ id }) => this.#editors.promptIds.includes(id));
    if (at < 0) return undefined;
    const draft = this.#asTyped(this.queue.slice(at));
    this.#note({ queue: this.queue.slice(0, at) });
    return draft;
  }

  /** Keeps what is being edited for when the session is next opened. */
  close(): void {
    const edited = this.takeEdited();
    if (edited) this.putBeforeDraft(edited);
  }

  /** The running turn has taken it. */
  dropQueued(promptId: string): void {
    this.#note({ queue: this.queue.filter(({ id }) => id !== promptId) });
  }

  takeNext(): Prompt | undefined {
    this.#isOverdue = this.waitsForEditor;
    if (this.#isOverdue) return undefined;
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
      ...this.#returning(this.#asTyped(waiting)),
    });
  }

  putBeforeDraft(draft: Draft): void {
    this.#note(this.#returning(draft));
  }

  #waiting(promptId: string): Prompt {
    const prompt = this.queue.find(({ id }) => id === promptId);
    if (!prompt || this.#log.view.info.steering?.includes(promptId)) throw dockError("alreadySent");
    return prompt;
  }

  #asTyped(prompts: Prompt[]): Draft {
    return joined(prompts.map((each) => this.#editors.asTyped(each)));
  }

  /** Neither the old wording nor half a new one may be sent, nor what was meant to follow it. */
  #editorGone(client: Client): void {
    const at = this.queue.findIndex((each) => this.#editors.asTyped(each, client) !== each);
    if (at >= 0) {
      this.#note({ queue: this.queue.slice(0, at), ...this.#returning(this.#asTyped(this.queue.slice(at))) });
    }
    this.#release({ client });
  }

  #release(edits: { client?: Client; promptId?: string }): void {
    this.#editors.end(edits);
    this.#showEditors();
    if (this.#isOverdue && !this.waitsForEditor) this.#onReleased();
  }

  #showEditors(patch?: { queue: Prompt[] }): void {
    for (const promptId of this.#editors.promptIds) {
      if (!this.queue.some(({ id }) => id === promptId)) this.#editors.end({ promptId });
    }
    const { promptIds } = this.#editors;
    this.#log.updateInfo({ ...patch, editing: promptIds.length > 0 ? promptIds : undefined });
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
    this.#record?.save({ ...this.#contents, ...patch });
    this.#show(patch, author);
  }

  #note(patch: Partial<Contents>): void {
    this.#record?.note({ ...this.#contents, ...patch });
    this.#show(patch);
  }

  #show(patch: Partial<Contents>, author?: string): void {
    this.#contents = { ...this.#contents, ...patch };
    if (patch.draft) this.#log.append({ type: "draft", draft: patch.draft, author });
    if (patch.returned) this.#log.updateInfo({ draftReturns: patch.returned.count });
    if (patch.queue) this.#showEditors({ queue: patch.queue });
  }
}
