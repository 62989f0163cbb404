import type { AskOptions } from "../harnesses/harness.ts";
import type { Answer, Approval, ApprovalRequest } from "../protocol/approvals.ts";
import { dockError } from "../protocol/problem.ts";
import type { EventLog } from "./event_log.ts";

const ACCEPTING: Record<ApprovalRequest["kind"], Answer["decision"]> = {
  permission: "allow",
  plan: "allow",
  trust: "allow",
  bypass: "allow",
  fanOut: "allow",
  budget: "allow",
  price: "allow",
  handOver: "allow",
  question: "reply",
  run: "launch",
};

/** The requests that wait for a person. They live in the host, so they outlast any page, and each is answered once. */
export class ApprovalDesk {
  readonly #log: EventLog;
  readonly #attended: boolean;
  readonly #waiting = new Map<string, (answer: Answer) => void>();

  constructor(log: EventLog, attended: boolean) {
    this.#log = log;
    this.#attended = attended;
  }

  ask(
    request: ApprovalRequest,
    { id = crypto.randomUUID(), delegate, signal }: AskOptions & { id?: string } = {},
  ): Promise<Answer> {
    if (!this.#attended) return Promise.resolve({ decision: "deny", reason: "Nobody is there to approve it." });
    if (signal?.aborted) return Promise.resolve({ decision: "deny" });
    const { promise, resolve } = Promise.withResolvers<Answer>();
    this.#waiting.set(id, resolve);
    signal?.addEventListener("abort", () => this.answer(id, { decision: "deny" }));
    this.#log.append({ type: "approval", approval: { id, request, delegate } });
    return promise;
  }

  /** Changes what an open card says. */
  revise(id: string, request: ApprovalRequest): void {
    const approval = this.#find(id);
    if (approval) this.#log.append({ type: "approval", approval: { ...approval, request } });
  }

  /** An answer to a request that is no longer open, as from a second page, changes nothing. */
  answer(id: string, answer: Answer): void {
    const kind = this.#find(id)?.request.kind;
    if (!kind) return;
    if (answer.decision !== "deny" && answer.decision !== ACCEPTING[kind]) {
      throw dockError("badMessage", `decision: "${ACCEPTING[kind]}" | "deny"`);
    }
    this.#waiting.get(id)?.(answer);
    this.#waiting.delete(id);
    this.#log.append({ type: "approval_closed", approvalId: id });
  }

  denyAll(): void {
    for (const id of this.#waiting.keys()) this.answer(id, { decision: "deny" });
  }

  #find(id: string): Approval | undefined {
    return this.#log.view.approvals.find((approval) => approval.id === id);
  }
}
