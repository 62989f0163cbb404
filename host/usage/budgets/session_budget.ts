import { isDeepStrictEqual } from "node:util";
import type { AgentEvent, Message } from "../../harnesses/harness.ts";
import { isActive } from "../../protocol/delegation.ts";
import { problem, toProblem } from "../../protocol/problem.ts";
import type { SessionEvent } from "../../protocol/session.ts";
import { Declined } from "../../sessions/coordinator.ts";
import type { AgentSource, Halt, SessionExtension, SessionRequest } from "../../sessions/extension.ts";
import type { Subject } from "./budgets.ts";
import { describeStanding, isSpent, missingPrice, type Obstacle, type Parts, spentBudget } from "./questions.ts";
import { SharedCards } from "./shared_cards.ts";

const WARNING_SHARE = 0.8;
const SHOW_DELAY_MS = 100;
const GO_ON = "A budget cut your last turn short, and the user has raised it. Go on with the task.";

/** Holds one session's requests, and its delegates', while a budget over them is spent. */
export class SessionBudget implements SessionExtension {
  readonly #parts: Parts;
  readonly #attended: boolean;
  readonly #cards: SharedCards;
  readonly #stopListening: () => void;
  /** What the user has said no to since their last prompt. The turns that stopped delegates begin do not ask again. */
  readonly #refused = new Set<string>();
  /** By delegate, the requests that were reported under a spent budget. */
  readonly #overruns = new Map<string, Set<string>>();
  /** Set while a turn that a budget has stopped waits to be taken up again. A prompt of the user's takes its place. */
  #isCutShort = false;
  #showTimer?: ReturnType<typeof setTimeout>;

  constructor(parts: Parts, attended: boolean) {
    this.#parts = parts;
    this.#attended = attended;
    this.#cards = new SharedCards(parts.session.approvals);
    this.#stopListening = parts.budgets.onChange(() => this.#showSoon());
  }

  opened(): void {
    this.#showSoon();
  }

  onEvent(event: SessionEvent): void {
    if (event.type === "delegation" && !isActive(event.delegation)) this.#showSoon();
  }

  isMetered(): boolean {
    return this.#parts.budgets.areOn;
  }

  /** A prompt that meets a spent budget waits here, so that Stop puts it back in the draft. */
  async beforeStart({ author }: Message, signal: AbortSignal): Promise<void> {
    const { budgets, session } = this.#parts;
    if (author === "user") {
      this.#refused.clear();
      this.#isCutShort = false;
    }
    if (this.#subjects().length === 0) return;
    await budgets.catchUp({ isPrompt: true });
    const halt = await this.#pass(() => this.#spent(), signal);
    if (!halt) return;
    session.guard.halt(halt);
    throw new Declined(problem("turnInterrupted"));
  }

  async beforeRequest(request: SessionRequest, signal: AbortSignal): Promise<Halt | undefined> {
    const { session } = this.#parts;
    const { modelId, delegationId = request.childId } = request;
    if (this.#subjects(delegationId).length === 0) return undefined;
    const { nextTurn } = session.view.info;
    try {
      if (request.cannotWait) return this.#cutShort(delegationId);
      await this.#catchUp(modelId);
      const halt = await this.#pass(() => this.#spent(delegationId) ?? this.#unpriced(modelId, delegationId), signal);
      const mustSwitch = !delegationId && session.view.info.nextTurn?.modelId !== nextTurn?.modelId;
      if (!halt) this.#overruns.delete(delegationId ?? "");
      if (halt || signal.aborted || !mustSwitch) return halt;
    } catch (error) {
      // Without the ledger there is no telling what is left.
      return { problem: toProblem(error), whom: "all" };
    }
    // This harness takes a new model only with a new turn.
    session.turns.deliver(GO_ON);
    return { whom: "turn" };
  }

  /** The net under a harness that could not be held: an agent that goes on past the request under way is stopped. */
  onAgentEvent(event: AgentEvent, { childId }: AgentSource): void {
    if (event.type !== "request" || !this.isMetered()) return;
    const { id, delegationId = childId } = event.request;
    if (!this.#spent(delegationId)) return void this.#overruns.delete(delegationId ?? "");
    const seen = this.#overruns.get(delegationId ?? "") ?? new Set();
    this.#overruns.set(delegationId ?? "", seen.add(id));
    const halt = seen.size > 1 && this.#cutShort(delegationId);
    if (halt) this.#parts.session.guard.halt(halt);
  }

  close(): void {
    this.#stopListening();
    clearTimeout(this.#showTimer);
    this.#cards.close();
  }

  /** The budgets that are on over the session or, with an id, over that delegate. */
  #subjects(delegationId?: string): (() => Subject)[] {
    const { budgets, session } = this.#parts;
    const of = (key: Subject["key"], delegate?: Subject["delegate"]) => (): Subject => (
      { key, delegate, sessionId: session.id, delegations: session.delegations.all }
    );
    const subjects = [of("dayUsd"), of("sessionUsd")];
    for (let id = delegationId; id; id = session.delegations.get(id)?.parentId) {
      subjects.push(of("delegateUsd", { id, name: session.delegations.get(id)?.name ?? id }));
    }
    return subjects.filter((subject) => budgets.isOn(subject().key));
  }

  #spent(delegationId?: string): Obstacle | undefined {
    const subject = this.#subjects(delegationId).find((each) => isSpent(this.#parts.budgets.standing(each())));
    return subject && spentBudget(this.#parts, subject);
  }

  /** Where the harness does not say which model comes next, the agent's earlier requests do. */
  #unpriced(modelId: string | undefined, delegationId?: string): Obstacle | undefined {
    const { budgets, session } = this.#parts;
    if (this.#subjects(delegationId).length === 0) return undefined;
    const models = modelId ? [modelId] : budgets.accounts.ledger.parts({ sessionId: session.id })
      .filter((part) => part.unpricedTokens > 0 && part.delegationId === (delegationId ?? "")).map((part) =>
        part.modelId
      );
    const model = models.find((each) => budgets.needsPrice(each));
    return model ? missingPrice(this.#parts, model, delegationId) : undefined;
  }

  async #catchUp(modelId: string | undefined): Promise<void> {
    const { budgets, session } = this.#parts;
    const { ledger, indexer } = budgets.accounts;
    await budgets.catchUp();
    const { harness, thread: { nativeId } } = session.memory;
    // Some subagents tell what they spend only to their files.
    if (nativeId && session.delegations.all.some(({ child }) => !child)) await indexer.catchUpOn({ harness, nativeId });
    const isUnpriced = modelId && !ledger.rates(modelId) || ledger.ofSession(session.id).unpricedTokens > 0;
    if (isUnpriced) await ledger.loadListPrices();
  }

  async #pass(obstacle: () => Obstacle | undefined, signal: AbortSignal): Promise<Halt | undefined> {
    for (let next = obstacle(); next && !signal.aborted; next = obstacle()) {
      const { name, delegationId } = next;
      if (this.#attended && !this.#refused.has(name) && !await this.#cards.wait(next, signal)) continue;
      this.#refused.add(name);
      // With nobody watching, a model could start one delegate after another.
      return { problem: next.problem(), whom: delegationId && this.#attended ? { delegationId } : "all" };
    }
  }

  /** Stops an agent that cannot wait. The session's own gets the card all the same, and a new turn if it may go on. */
  #cutShort(delegationId: string | undefined): Halt | undefined {
    const { session } = this.#parts;
    const spent = this.#spent(delegationId);
    if (!spent) return undefined;
    if (delegationId || !this.#attended) {
      return { problem: spent.problem(), whom: delegationId ? { delegationId } : "all" };
    }
    if (this.#isCutShort) return { whom: "turn" };
    this.#isCutShort = true;
    this.#pass(() => this.#spent(), session.life.closing).then((halt) => {
      if (halt) session.guard.halt(halt);
      else if (this.#isCutShort && !session.life.closing.aborted) session.turns.deliver(GO_ON);
    }, (error) => session.guard.note(toProblem(error))).finally(() => this.#isCutShort = false);
    return { whom: "turn" };
  }

  #showSoon(): void {
    if (!this.isMetered() && !this.#parts.session.view.info.budgetWarnings) return this.#cards.review();
    this.#showTimer ??= setTimeout(() => {
      this.#showTimer = undefined;
      this.#cards.review();
      try {
        this.#showWarnings();
      } catch (error) {
        this.#parts.budgets.accounts.fail(error);
      }
    }, SHOW_DELAY_MS);
  }

  #showWarnings(): void {
    const { budgets, session: { log, delegations } } = this.#parts;
    const ofDelegates = delegations.all.filter(isActive)
      .flatMap(({ id }) => this.#subjects(id).filter((subject) => subject().delegate?.id === id));
    const warnings = [...this.#subjects(), ...ofDelegates].map((subject) => budgets.standing(subject()))
      .filter((standing) => isSpent(standing, WARNING_SHARE))
      .map((standing) => describeStanding("budgetLow", standing));
    if (isDeepStrictEqual(warnings, log.view.info.budgetWarnings ?? [])) return;
    log.updateInfo({ budgetWarnings: warnings.length > 0 ? warnings : undefined });
  }
}
