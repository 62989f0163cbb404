import type { Host } from "../host.ts";
import { LIMITS } from "../protocol/limits.ts";
import { dockError } from "../protocol/problem.ts";
import type { Draft, Prompt } from "../protocol/prompt.ts";
import { checkPrompt } from "./prompt_limits.ts";
import type { Session } from "./session.ts";

/** One record, so that a prompt moves between draft, queue and CLI in one step and is never in two or none. */
interface Contents {
  draft: Draft;
  queue: Prompt[];
  /** With the CLI, and not known to be in its transcript yet. */
  sent?: Prompt;
  /** The latest accepted ids, to know a prompt that a client sends again. */
  acceptedIds: string[];
  /** What the host last put back into the draft, and how many times it has done so. */
  returned?: { count: number; draft: Draft };
}

export const EMPTY_DRAFT: Draft = { text: "", attachments: [] };
const KIND = "outbox";
const KEPT_IDS = 2 * LIMITS.queuedPrompts;

function joined(drafts: Draft[]): Draft {
  return {
    text: drafts.map(({ text }) => text).filter(Boolean).join("\n\n"),
    attachments: drafts.flatMap(({ attachments }) => attachments),
  };
}

/** All that a person has typed into a session and that is not in its transcript yet. */
export class Outbox {
  readonly #host: Host;
  readonly #session: Session;
  #contents: Contents;

  constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
    this.#contents = host.records.get<Contents>(KIND, session.id, "") ??
      { draft: EMPTY_DRAFT, queue: [], acceptedIds: [] };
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
    // Under `run` the draft is some page's, and has nothing to do with this prompt.
    const draft = this.#host.attended ? this.#withUnseen(EMPTY_DRAFT, seenReturns) : this.#contents.draft;
    this.#save({ draft, acceptedIds, ...startsNow ? { sent: prompt } : { queue: [...this.queue, prompt] } });
  }

  /** Replaces a queued prompt's text or, with none, withdraws it. */
  changeQueued(promptId: string, text?: string): void {
    const prompt = this.queue.find(({ id }) => id === promptId);
    if (!prompt) throw dockError("alreadySent");
    const replacement = text === undefined ? [] : [{ ...prompt, text }];
    replacement.forEach(checkPrompt);
    this.#save({ queue: this.queue.flatMap((each) => each === prompt ? replacement : [each]) });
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
      ...this.#host.attended && this.#returning(joined(waiting)),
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
    this.#host.records.put(KIND, this.#session.id, "", { ...this.#contents, ...patch });
    this.#show(patch, author);
  }

  #note(patch: Partial<Contents>): void {
    this.#host.records.putOrReport(KIND, this.#session.id, "", { ...this.#contents, ...patch });
    this.#show(patch);
  }

  #show(patch: Partial<Contents>, author?: string): void {
    this.#contents = { ...this.#contents, ...patch };
    if (patch.draft) this.#session.emit({ type: "draft", draft: patch.draft, author });
    if (patch.returned) this.#session.updateInfo({ draftReturns: patch.returned.count });
    if (patch.queue) this.#session.updateInfo({ queue: patch.queue });
  }
}
