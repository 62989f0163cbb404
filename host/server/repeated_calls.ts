import { createHash } from "node:crypto";
import type { CommandName } from "../protocol/wire.ts";

/** Reads, whose answer may have changed, and subscriptions, which ended with their socket. */
const RUN_AGAIN: ReadonlySet<string> = new Set<CommandName>([
  "session.open",
  "session.holdQueued",
  "session.previewRewind",
  "session.handOverText",
  "session.memoryFiles",
  "permissions.list",
  "delegation.transcript",
  "catalog.preview",
  "running.output",
  "children.worktreeDiff",
  "worktrees.list",
  "history.list",
  "history.prompts",
  "history.page",
  "history.find",
  "history.findPart",
  "history.exportMarkdown",
  "history.terminalCommand",
  "usage.report",
  "usage.ofSessions",
  "changes.list",
  "changes.diff",
  "changes.images",
  "changes.uncommitted",
  "files.search",
  "files.locate",
  "files.list",
  "files.read",
  "files.watch",
  "editor.attend",
  "editor.console",
  "editor.layout",
]);

const MOST_KEPT = 2000;
/** A larger result is a read's, and is not worth holding. */
const MOST_RESULT_CHARACTERS = 16 * 1024;
/** Without a key, the same text much later is more likely another page's own message. */
const UNKEYED_MS = 120_000;

export interface IncomingCall {
  command: string;
  key?: string;
  /** The whole message as it came. */
  text: string;
  /** Aborted once no reply can reach the sender. */
  closed: AbortSignal;
}

interface FirstCall {
  outcome: Promise<unknown>;
  closed: AbortSignal;
  endedAt?: number;
}

/** Makes every command safe to send twice, as a page does when its socket drops before the reply. */
export class RepeatedCalls {
  readonly #kept = new Map<string, FirstCall>();

  /** Runs a call, or gives the outcome of the one that it repeats. */
  async answer({ command, key, text, closed }: IncomingCall, run: () => unknown): Promise<unknown> {
    if (RUN_AGAIN.has(command)) return run();
    const name = key === undefined
      ? createHash("sha256").update(text).digest("hex")
      : `${key} ${command.slice(0, 100)}`;
    const first = this.#kept.get(name);
    const isRepeat = first && (key !== undefined || this.#wasUnanswered(first));
    const call: FirstCall = { outcome: isRepeat ? first.outcome : Promise.try(run), closed };
    this.#keep(name, call);

    let isTooLarge = false;
    try {
      const result = await call.outcome;
      isTooLarge = (JSON.stringify(result)?.length ?? 0) > MOST_RESULT_CHARACTERS;
      return result;
    } finally {
      call.endedAt = performance.now();
      const isDone = isTooLarge || (key === undefined && !closed.aborted);
      if (isDone && this.#kept.get(name) === call) this.#kept.delete(name);
    }
  }

  #wasUnanswered({ closed, endedAt = Infinity }: FirstCall): boolean {
    return closed.aborted && performance.now() - endedAt < UNKEYED_MS;
  }

  #keep(name: string, call: FirstCall): void {
    this.#kept.delete(name);
    this.#kept.set(name, call);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value!);
  }
}
