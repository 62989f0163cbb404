import { basename } from "node:path";
import type { Spender, Standing } from "../../protocol/budgets.ts";
import type { Delegation } from "../../protocol/delegation.ts";
import { BUDGET_KEYS, type BudgetKey } from "../../protocol/settings.ts";
import { sumFigures } from "../../rules/figures.ts";
import type { Services } from "../../sessions/services.ts";
import type { Accounts } from "../accounts.ts";
import { startOfDay } from "../days.ts";
import type { Part } from "../sums.ts";

/** Between prompts, terminals' files are looked at no more often than this. */
const TERMINALS_MS = 2000;
const MOST_SPENDERS = 6;

/** One budget, of one session. */
export interface Subject {
  key: BudgetKey;
  sessionId: string;
  delegations: readonly Delegation[];
  /** For a delegate's budget. */
  delegate?: { id: string; name: string };
}

/** A delegate's own ids, and those of all that it has started. */
function idsUnder(id: string, all: readonly Delegation[]): string[] {
  const below = all.filter(({ parentId }) => parentId === id).flatMap((each) => idsUnder(each.id, all));
  return [id, all.find((each) => each.id === id)?.agentId ?? id, ...below];
}

/** What the settings, the policy and the user's raises allow, beside what the ledger says has been spent. */
export class Budgets {
  readonly #listeners = new Set<() => void>();
  #terminalsReadAt = 0;

  constructor(
    private readonly host: Pick<Services, "settings" | "policy" | "records">,
    readonly accounts: Accounts,
  ) {
    for (const source of [host.settings, host.policy, accounts.ledger]) source.onChange(() => this.#changed());
  }

  get areOn(): boolean {
    return BUDGET_KEYS.some((key) => this.isOn(key));
  }

  isOn(key: BudgetKey): boolean {
    return (this.host.settings.values.budgets[key] ?? this.host.policy.state.budgets[key]) !== undefined;
  }

  /** Calls the listener whenever a standing may have changed in this process. Returns what ends that. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Brings in the prices that are known and, for the day's budget, what terminals have spent. */
  async catchUp({ isPrompt = false } = {}): Promise<void> {
    await this.accounts.readCatalogs();
    if (!this.isOn("dayUsd") || !isPrompt && Date.now() - this.#terminalsReadAt < TERMINALS_MS) return;
    this.#terminalsReadAt = Date.now();
    await this.accounts.catchUp();
    // That shows progress in place of waiting for a long first reading, whose sum is needed here.
    if (this.accounts.isIndexing) await this.accounts.indexer.catchUp();
  }

  /** For a budget that is on. */
  standing(subject: Subject): Standing {
    const { key, delegate } = subject;
    const [own, cap] = [this.#setting(key), this.host.policy.state.budgets[key]];
    const raise = this.host.records.get("budgetRaise", ...this.#placeOf(subject));
    const wanted = raise && raise.from === own ? raise.usd : own;
    const { costUsd: spentUsd, unpricedTokens } = sumFigures(this.parts(subject));
    const usd = Math.min(wanted ?? Infinity, cap?.usd ?? Infinity);
    return { key, delegate, usd, spentUsd, cap, ...unpricedTokens > 0 && { isAtLeast: true } };
  }

  /** For this session, this day or this delegate alone. The setting stays. */
  raise(subject: Subject, usd: number): void {
    this.host.records.putOrReport("budgetRaise", ...this.#placeOf(subject), { from: this.#setting(subject.key), usd });
    this.#changed();
  }

  parts({ key, sessionId, delegations, delegate }: Subject): Part[] {
    const parts = this.accounts.ledger.parts(key === "dayUsd" ? { since: startOfDay(Date.now()) } : { sessionId });
    const ids = delegate && new Set(idsUnder(delegate.id, delegations));
    return ids ? parts.filter(({ delegationId, childId }) => ids.has(delegationId) || ids.has(childId)) : parts;
  }

  spenders(subject: Subject): Spender[] {
    const isDay = subject.key === "dayUsd";
    const nameOf = ({ sessionId, project, delegationId, agentType }: Part): string => {
      if (isDay) return this.accounts.ledger.titleOf(sessionId) || basename(project);
      const record = subject.delegations.find(({ id, agentId }) => [id, agentId].includes(delegationId));
      return delegationId && (record?.name ?? agentType);
    };
    const groups = Map.groupBy(
      this.parts(subject),
      (part) => `${isDay ? part.sessionId : part.delegationId} ${part.modelId}`,
    );
    return [...groups.values()].map((parts) => ({ first: parts[0]!, costUsd: sumFigures(parts).costUsd }))
      .filter(({ costUsd }) => costUsd > 0).sort((a, b) => b.costUsd - a.costUsd).slice(0, MOST_SPENDERS)
      .map(({ first, costUsd }) => ({ name: nameOf(first), modelId: first.modelId, costUsd }));
  }

  /** Whether a model would run uncounted, and the user has not agreed to that. */
  needsPrice(modelId: string): boolean {
    return !this.accounts.ledger.rates(modelId) && !this.host.records.get("unpricedLeave", "", modelId);
  }

  giveLeave(modelId: string): void {
    this.host.records.putOrReport("unpricedLeave", "", modelId, true);
    this.#changed();
  }

  #setting(key: BudgetKey): number | undefined {
    return this.host.settings.values.budgets[key] ?? undefined;
  }

  #placeOf({ key, sessionId, delegate }: Subject): [owner: string, key: string] {
    return key === "dayUsd" ? ["", `${key} ${startOfDay(Date.now())}`] : [sessionId, `${key} ${delegate?.id ?? ""}`];
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
