import { HOOK_MODELS } from "../harnesses/claude/subagent_choice.ts";
import { isForced } from "../harnesses/claude/subagent_env.ts";
import type { Host } from "../host.ts";
import type { FanOutRequest } from "../protocol/approvals.ts";
import type { Session } from "./session.ts";

export interface Applicant {
  name: string;
  modelId?: string;
  /** Set where "go on with another model" cannot apply, as for a child or a fork. */
  fixedModel?: boolean;
}

export interface Admission {
  allowed: boolean;
  /** The model that the user picked instead. */
  model?: string;
  reason?: string;
}

/** Asks once a turn, when more delegates start than the user allows unasked. The answer holds for that turn. */
export class FanOutGuard {
  readonly #host: Host;
  readonly #session: Session;
  #count = 0;
  #verdict?: Promise<Admission>;
  #card?: { id: string; waiting: Applicant[] };

  constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
  }

  /** Starts the count afresh, unless a card is still open. */
  newTurn(): void {
    if (this.#card) return;
    this.#count = 0;
    this.#verdict = undefined;
  }

  async admit(applicant: Applicant, signal?: AbortSignal): Promise<Admission> {
    const limit = this.#host.settings.values.fanOutLimit;
    if (++this.#count <= limit || limit === 0) return { allowed: true };
    if (this.#card) {
      this.#card.waiting.push(applicant);
      this.#session.approvals.revise(this.#card.id, this.#request(limit, this.#card.waiting));
    }
    const { model, ...verdict } = await (this.#verdict ??= this.#ask(limit, applicant, signal));
    return applicant.fixedModel ? verdict : { ...verdict, model };
  }

  async #ask(limit: number, first: Applicant, signal?: AbortSignal): Promise<Admission> {
    const card = this.#card = { id: crypto.randomUUID(), waiting: [first] };
    const answer = await this.#session.ask(this.#request(limit, card.waiting), { id: card.id, signal });
    this.#card = undefined;
    if (answer.decision === "allow") return { allowed: true, model: answer.model };
    const why = answer.decision === "deny" && answer.reason ? ` ${answer.reason}` : "";
    return { allowed: false, reason: `The user did not allow more than ${limit} subagents in this turn.${why}` };
  }

  #request(limit: number, waiting: Applicant[]): FanOutRequest {
    const canPick = !isForced(this.#host.settings.values) && waiting.some(({ fixedModel }) => !fixedModel);
    return {
      kind: "fanOut",
      limit,
      waiting: waiting.map(({ name, modelId }) => ({ name, modelId })),
      models: canPick ? HOOK_MODELS : [],
    };
  }
}
