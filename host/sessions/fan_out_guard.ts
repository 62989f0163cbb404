import { fanOutDenialText } from "../harnesses/denial.ts";
import type { Admission, Applicant } from "../harnesses/harness.ts";
import type { Answer, FanOutRequest } from "../protocol/approvals.ts";
import type { ApprovalDesk } from "./approval_desk.ts";

/**
 * Asks once, when more delegates start for one prompt than the user allows unasked. The count and the answer last until
 * the user's next prompt, through any turns that the delegates' ends begin.
 */
export class FanOutGuard {
  readonly #approvals: Pick<ApprovalDesk, "ask" | "revise">;
  readonly #limit: () => number;
  readonly #waiting = new Map<Applicant, { place: number; resolve(admission: Admission): void }>();
  #count = 0;
  #answer?: Answer;
  #card?: { id: string; withdrawal: AbortController };

  constructor(approvals: Pick<ApprovalDesk, "ask" | "revise">, limit: () => number) {
    this.#approvals = approvals;
    this.#limit = limit;
  }

  /** Those that wait on a card go on waiting, and count for the new prompt. */
  newPrompt(): void {
    this.#count = this.#waiting.size;
    this.#answer = undefined;
  }

  admit(applicant: Applicant, signal: AbortSignal): Promise<Admission> {
    const { promise, resolve } = Promise.withResolvers<Admission>();
    const leave = (): void => {
      if (!this.#waiting.delete(applicant)) return;
      resolve({ allowed: false, reason: "The launch was stopped." });
      this.review();
    };
    this.#waiting.set(applicant, { place: ++this.#count, resolve });
    signal.addEventListener("abort", leave, { once: true });
    if (signal.aborted) leave();
    else this.review();
    return promise;
  }

  /** Decides all that can be decided now, and makes the card say what the settings of this moment mean for the rest. */
  review(): void {
    const limit = this.#limit();
    for (const [applicant, { place, resolve }] of this.#waiting) {
      const isWithin = limit === 0 || place <= limit;
      if (!isWithin && !this.#answer) continue;
      this.#waiting.delete(applicant);
      resolve(isWithin ? { allowed: true } : admissionOf(this.#answer!, applicant, limit));
    }
    if (this.#waiting.size > 0) return this.#show(limit);
    this.#card?.withdrawal.abort();
    this.#card = undefined;
  }

  #show(limit: number): void {
    const waiting = [...this.#waiting.keys()];
    const request: FanOutRequest = {
      kind: "fanOut",
      limit,
      waiting: waiting.map(({ name, modelId }) => ({ name, modelId: modelId() })),
      models: [...new Set(waiting.flatMap((each) => each.pickableModels()))],
    };
    if (this.#card) return this.#approvals.revise(this.#card.id, request);
    const { id, withdrawal: { signal } } = this.#card = { id: crypto.randomUUID(), withdrawal: new AbortController() };
    this.#approvals.ask(request, { id, signal }).then((answer) => {
      // A card that was withdrawn is nobody's answer.
      if (signal.aborted) return;
      this.#card = undefined;
      this.#answer = answer;
      this.review();
    });
  }
}

function admissionOf(answer: Answer, applicant: Applicant, limit: number): Admission {
  if (answer.decision === "allow") {
    return { allowed: true, pickedModel: applicant.pickableModels().length > 0 ? answer.model : undefined };
  }
  return { allowed: false, reason: fanOutDenialText(limit, answer.decision === "deny" ? answer.reason : undefined) };
}
