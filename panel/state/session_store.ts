import { signal } from "@lit-labs/signals";
import type { Approval } from "../../host/protocol/approvals.ts";
import type { Delegation } from "../../host/protocol/delegation.ts";
import type { Item } from "../../host/protocol/items.ts";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import type { Attachment, Draft, Prompt } from "../../host/protocol/prompt.ts";
import { reduce } from "../../host/protocol/reducer.ts";
import type { SessionEvent, SessionInfo, SessionView } from "../../host/protocol/session.ts";
import type { Position } from "../../host/protocol/session_commands.ts";
import { randomId } from "../kit/random_id.ts";
import type { Call } from "./calls.ts";
import { leaveStranded, takeStranded } from "./stranded.ts";

const EMPTY_DRAFT: Draft = { text: "", attachments: [] };
/** A script that follows the session gets the attachments with each save, so such a draft is saved less often. */
const ATTACHMENT_SAVE_PAUSE_MS = 500;

export interface SessionOwner {
  call: Call;
  report(problem: Problem): void;
}

/** One session as a page knows it. Prefer the slices to `view`, which changes with every streamed word. */
export class SessionStore {
  /** Absent until the host has answered. */
  readonly view = signal<SessionView | undefined>(undefined);
  // Not computed: an element renders again whenever a computed's source changes, even if its value does not.
  readonly info = signal<SessionInfo | undefined>(undefined);
  readonly items = signal<Item[]>([]);
  readonly approvals = signal<Approval[]>([]);
  readonly delegations = signal<Delegation[]>([]);
  readonly hasEarlier = signal(false);
  /** The model that the latest turn began on, for which the prompt cache was built. */
  readonly cachedModelId = signal<string | undefined>(undefined);
  /** What the composer shows: this page's edits at once, other pages' as they arrive. */
  readonly draft = signal(EMPTY_DRAFT);
  /** Prompts that the host has not accepted yet. */
  readonly unsent = signal<Prompt[]>([]);
  /** Why the session could not be opened. */
  readonly failure = signal<Problem | undefined>(undefined);

  #author = randomId();
  #position?: Position;
  #opening?: Promise<void>;
  #early: { seq: number; event: SessionEvent }[] = [];
  #loadingEarlier?: Promise<void>;
  #draftUnsaved = false;
  #savingDraft = false;
  /** The list that the host's draft holds, where that is known. It need not be sent again. */
  #savedAttachments?: Attachment[];
  #isOffline = false;
  /** The host's draft, where it came from elsewhere and has not been taken yet. */
  #hostDraft?: Draft;
  /** How many of the host's returned prompts `draft` accounts for. */
  #seenReturns = 0;
  #listeners = new Set<(event: SessionEvent) => void>();

  constructor(readonly id: string, private readonly owner: SessionOwner) {}

  /** Subscribes, catching up from where this page left off. */
  open(): Promise<void> {
    return this.#opening ??= this.#catchUp()
      .catch((error) => this.failure.set(toProblem(error)))
      .finally(() => {
        this.#opening = undefined;
        for (const { seq, event } of this.#early.splice(0)) this.receive(seq, event);
      });
  }

  /** The host may never come back, so from here on what it lacks is also left for the next page. */
  dropped(): void {
    this.#isOffline = true;
    this.#strand();
  }

  receive(seq: number, event: SessionEvent): void {
    if (this.#opening) this.#early.push({ seq, event });
    else if (this.#position && seq > this.#position.seq) {
      this.#position = { ...this.#position, seq };
      this.#apply(event);
    }
  }

  /** Hears each event after it has been applied. Returns the way to stop. */
  onEvent(listener: (event: SessionEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Puts the page before the first item held in front of it. */
  loadEarlier(): Promise<void> {
    return this.#loadingEarlier ??= this.#prependPage().finally(() => this.#loadingEarlier = undefined);
  }

  /** Fills `view.delegateItems[delegationId]` with what happened before this page was listening. */
  async loadDelegateItems(delegationId: string): Promise<void> {
    const stored = await this.owner.call("delegation.transcript", { sessionId: this.id, delegationId });
    const view = this.view.get();
    if (!view) return;
    const items = new Map([...stored, ...view.delegateItems[delegationId] ?? []].map((item) => [item.id, item]));
    this.#setView({ ...view, delegateItems: { ...view.delegateItems, [delegationId]: [...items.values()] } });
  }

  setDraft(draft: Draft): void {
    this.draft.set(draft);
    this.#draftUnsaved = true;
    this.#strand();
    if (!this.#savingDraft) this.#saveDraft();
  }

  /** Sends the draft, which comes back if the host refuses it, or another prompt, which leaves the draft alone. */
  async send(other?: Draft): Promise<void> {
    const prompt = { ...other ?? this.draft.get(), id: randomId() };
    const sending = this.owner.call("session.send", {
      sessionId: this.id,
      prompt,
      seenReturns: this.#seenReturns,
      confirmBypass: true,
    });
    // The host empties its draft with every prompt.
    this.#savedAttachments = undefined;
    if (other) this.setDraft(this.draft.get());
    else {
      this.draft.set(EMPTY_DRAFT);
      this.#draftUnsaved = false;
    }
    this.unsent.set([...this.unsent.get(), prompt]);
    this.#strand();
    try {
      await sending;
    } catch (error) {
      const { text, attachments } = this.draft.get();
      if (!other) this.setDraft({ text: prompt.text + text, attachments: [...prompt.attachments, ...attachments] });
      throw error;
    } finally {
      this.unsent.set(this.unsent.get().filter((each) => each !== prompt));
    }
  }

  async #catchUp(): Promise<void> {
    const catchUp = await this.owner.call("session.open", { sessionId: this.id, after: this.#position, lean: true });
    this.#position = catchUp.position;
    this.failure.set(undefined);
    if (this.#isOffline) leaveStranded(this.id, this.#author);
    this.#isOffline = false;
    if ("missed" in catchUp) catchUp.missed.forEach((event) => this.#apply(event));
    else {
      this.#setView(catchUp.view);
      this.#hostDraft = catchUp.view.draft;
      this.#takeDraft();
    }
    const draft = takeStranded({ ...this.view.get()!, draft: this.draft.get() });
    if (draft) this.setDraft(draft);
  }

  #strand(): void {
    const saved = this.view.get()?.draft;
    if (!this.#isOffline || !saved) return;
    const unsent = this.unsent.get();
    const isAhead = unsent.length > 0 || this.#savingDraft || this.#draftUnsaved;
    leaveStranded(this.id, this.#author, isAhead ? { saved, unsent, draft: this.draft.get() } : undefined);
  }

  #setView(view: SessionView): void {
    // Another harness has a cache of its own.
    if (view.info.harness !== this.info.get()?.harness) this.cachedModelId.set(undefined);
    this.view.set(view);
    this.info.set(view.info);
    if (!view.info.isNew && !this.cachedModelId.get()) this.cachedModelId.set(view.info.modelId);
    this.items.set(view.items);
    this.approvals.set(view.approvals);
    this.delegations.set(view.delegations);
    this.hasEarlier.set(view.before !== undefined);
  }

  #apply(event: SessionEvent): void {
    const view = this.view.get();
    if (!view) return;
    this.#setView(reduce(view, event));
    if (event.type === "turn_started") this.cachedModelId.set(view.info.modelId);
    if (event.type === "draft") this.#hostDraft = event.author === this.#author ? undefined : event.draft;
    if (event.type === "draft_text" && (this.#hostDraft || event.author !== this.#author)) {
      this.#hostDraft = this.view.get()!.draft;
    }
    this.#takeDraft();
    for (const listener of this.#listeners) listener(event);
  }

  /** What is being typed here wins over a draft from the host, which it is about to replace. */
  #takeDraft(): void {
    if (this.#savingDraft) return;
    if (this.#hostDraft) {
      this.draft.set(this.#hostDraft);
      this.#savedAttachments = this.#hostDraft.attachments;
    }
    this.#hostDraft = undefined;
    this.#seenReturns = this.info.get()?.draftReturns ?? 0;
  }

  async #saveDraft(): Promise<void> {
    const saveNow = (): Promise<void> => this.#sendDraft();
    this.#savingDraft = true;
    // A reload must not lose the keys pressed since the last save went out.
    addEventListener("pagehide", saveNow);
    while (this.#draftUnsaved) {
      await saveNow();
      if (this.#draftUnsaved && this.draft.get().attachments.length > 0) {
        await new Promise((resolve) => setTimeout(resolve, ATTACHMENT_SAVE_PAUSE_MS));
      }
    }
    removeEventListener("pagehide", saveNow);
    this.#savingDraft = false;
    this.#takeDraft();
  }

  async #sendDraft(): Promise<void> {
    if (!this.#draftUnsaved) return;
    this.#draftUnsaved = false;
    const draft = this.draft.get();
    const origin = { sessionId: this.id, author: this.#author, seenReturns: this.#seenReturns };
    const saving = draft.attachments.length > 0 && draft.attachments === this.#savedAttachments
      ? this.owner.call("session.saveDraftText", { ...origin, text: draft.text })
      : this.owner.call("session.saveDraft", { ...origin, draft });
    this.#savedAttachments = draft.attachments;
    await saving.catch((error) => {
      this.#hostDraft = this.#savedAttachments = undefined;
      this.owner.report(toProblem(error));
    });
  }

  async #prependPage(): Promise<void> {
    const before = this.view.get()?.before;
    if (before === undefined) return;
    const page = await this.owner.call("history.page", { sessionId: this.id, before });
    const view = this.view.get();
    if (view?.before !== before) return;
    const held = new Set(view.items.map(({ id }) => id));
    const earlier = page.items.filter(({ id }) => !held.has(id));
    this.#setView({ ...view, items: [...earlier, ...view.items], before: page.before });
  }
}
