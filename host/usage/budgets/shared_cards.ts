import { isDeepStrictEqual } from "node:util";
import type { Answer, ApprovalRequest } from "../../protocol/approvals.ts";
import type { ApprovalDesk } from "../../sessions/approval_desk.ts";

/** Another host may raise a budget, and a day may end. */
const REVIEW_MS = 2000;

/** Something that holds requests until a person has answered, or until it no longer applies. */
export interface Question {
  /** The same for all that wait for one answer. */
  name: string;
  /** What the card says now; nothing once there is nothing to ask. */
  card(): ApprovalRequest | undefined;
  /** Carries out an `allow`, before anyone goes on. */
  accept(answer: Extract<Answer, { decision: "allow" }>): Promise<void> | void;
}

interface OpenCard {
  id: string;
  question: Question;
  shown: ApprovalRequest;
  waiting: number;
  withdrawal: AbortController;
  isRefused: Promise<boolean>;
}

/** One card for each question, however many agents wait for it. */
export class SharedCards {
  readonly #open = new Map<string, OpenCard>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly desk: Pick<ApprovalDesk, "ask" | "revise">) {}

  /** Resolves when the card has gone or the signal aborts, with whether the person said no. */
  async wait(question: Question, signal: AbortSignal): Promise<boolean> {
    const card = this.#open.get(question.name) ?? this.#show(question);
    if (!card) return false;
    const left = Promise.withResolvers<boolean>();
    const leave = (): void => left.resolve(false);
    signal.addEventListener("abort", leave);
    card.waiting++;
    try {
      return await Promise.race([card.isRefused, left.promise]);
    } finally {
      signal.removeEventListener("abort", leave);
      if (--card.waiting === 0) card.withdrawal.abort();
    }
  }

  /** Brings the cards up to date, and withdraws those that have nothing left to ask. */
  review(): void {
    for (const card of this.#open.values()) {
      let request: ApprovalRequest | undefined;
      try {
        request = card.question.card();
      } catch { /* Those that wait will ask again, and be told what is wrong. */ }
      if (!request) card.withdrawal.abort();
      else if (!isDeepStrictEqual(request, card.shown)) this.desk.revise(card.id, card.shown = request);
    }
    this.#reviewLater();
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #reviewLater(): void {
    clearTimeout(this.#timer);
    if (this.#open.size > 0) this.#timer = setTimeout(() => this.review(), REVIEW_MS);
  }

  #show(question: Question): OpenCard | undefined {
    const shown = question.card();
    if (!shown) return undefined;
    const [id, withdrawal] = [crypto.randomUUID(), new AbortController()];
    const isRefused = this.desk.ask(shown, { id, signal: withdrawal.signal }).then(async (answer) => {
      if (withdrawal.signal.aborted) return false;
      if (answer.decision === "allow") await question.accept(answer);
      return answer.decision !== "allow";
    }).finally(() => this.#open.delete(question.name));
    const card = { id, question, shown, waiting: 0, withdrawal, isRefused };
    this.#open.set(question.name, card);
    this.#reviewLater();
    return card;
  }
}
