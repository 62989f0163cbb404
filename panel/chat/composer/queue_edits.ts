import { signal } from "@lit-labs/signals";
import { toProblem } from "../../../host/protocol/problem.ts";
import type { Prompt } from "../../../host/protocol/prompt.ts";
import type { DockStore } from "../../state/dock_store.ts";
import type { SessionStore } from "../../state/session_store.ts";

const bySession = new WeakMap<SessionStore, QueueEdits>();

/** This page's open edits of a session's queued prompts. They outlast a visit to another tab, and the host waits for them. */
export class QueueEdits {
  readonly #edits = signal<{ prompt: Prompt; text: string }[]>([]);

  private constructor(private readonly store: DockStore, private readonly session: SessionStore) {
    session.onEvent(({ type }) => type === "info" && this.rescue());
    // A hold ends with its socket.
    store.onMessage(({ type }) => {
      if (type === "hello") { for (const { prompt, text } of this.#edits.get()) this.#hold(prompt, text); }
    });
  }

  static of(store: DockStore, session: SessionStore): QueueEdits {
    const edits = bySession.get(session) ?? new QueueEdits(store, session);
    bySession.set(session, edits);
    return edits;
  }

  /** Nothing unless it is being edited here. */
  textOf({ id }: Prompt): string | undefined {
    return this.#edits.get().find(({ prompt }) => prompt.id === id)?.text;
  }

  type(prompt: Prompt, text: string): void {
    this.#end(prompt);
    this.#edits.set([...this.#edits.get(), { prompt, text }]);
    this.#hold(prompt, text);
  }

  cancel(prompt: Prompt): void {
    this.#end(prompt);
    this.#hold(prompt);
  }

  /** A prompt that is left empty is withdrawn. One that the host refuses stays in its editor. */
  async save(prompt: Prompt): Promise<void> {
    const text = this.textOf(prompt);
    if (text === undefined) return;
    const target = { sessionId: this.session.id, promptId: prompt.id };
    this.#end(prompt);
    try {
      if (!text.trim() && prompt.attachments.length === 0) await this.store.call("session.withdraw", target);
      else await this.store.call("session.editQueued", { ...target, text });
    } catch (error) {
      this.#edits.set([...this.#edits.get(), { prompt, text }]);
      this.rescue();
      this.store.report(toProblem(error));
    }
  }

  /** A prompt can leave the queue mid-edit. What was typed then goes to the draft, unless the host has put it there. */
  rescue(): void {
    const { session } = this;
    for (const { prompt, text } of this.#edits.get()) {
      if (session.info.get()?.queue.some(({ id }) => id === prompt.id)) continue;
      this.#end(prompt);
      const draft = session.draft.get();
      if (text === prompt.text || [draft, session.view.get()?.draft].some((each) => each?.text.includes(text))) {
        continue;
      }
      session.setDraft({ ...draft, text: [draft.text, text].filter(Boolean).join("\n\n") });
    }
  }

  #end({ id }: Prompt): void {
    this.#edits.set(this.#edits.get().filter(({ prompt }) => prompt.id !== id));
  }

  #hold({ id: promptId }: Prompt, text?: string): void {
    // It fails for a prompt that has just left the queue, which `rescue` deals with.
    this.store.call("session.holdQueued", { sessionId: this.session.id, promptId, text }).catch(() => {});
  }
}
