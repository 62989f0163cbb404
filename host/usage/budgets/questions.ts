import type { BudgetRequest, Standing } from "../../protocol/budgets.ts";
import { type Problem, problem, toProblem } from "../../protocol/problem.ts";
import { formatUsd } from "../../rules/figures.ts";
import type { Catalogs } from "../../sessions/catalogs.ts";
import type { Session } from "../../sessions/session.ts";
import type { Budgets, Subject } from "./budgets.ts";
import type { Question } from "./shared_cards.ts";

/** A question, and why work stops if it is refused or nobody is there. */
export interface Obstacle extends Question {
  problem(): Problem;
  /** Set where it concerns one delegate alone. */
  delegationId?: string;
}

export interface Parts {
  budgets: Budgets;
  catalogs: Pick<Catalogs, "of" | "whyBarred">;
  session: Session;
}

/** Sums of many small costs are a hair off. */
const HAIR = 1e-9;

export function isSpent({ spentUsd, usd }: Standing, share = 1): boolean {
  return spentUsd + HAIR >= usd * share;
}

export function describeStanding(code: "budgetLow" | "budgetSpent", standing: Standing): Problem {
  const { key, spentUsd, usd, delegate } = standing;
  return problem(code, key, formatUsd(spentUsd), formatUsd(usd), delegate?.name ?? "");
}

/** As much again as the budget was, on top of what has been spent, to two significant digits. */
function suggestion({ usd, spentUsd, cap }: Standing): number | undefined {
  const raised = Math.min(Number((spentUsd + Math.max(usd, spentUsd / 2) || 1).toPrecision(2)), cap?.usd ?? Infinity);
  return raised > spentUsd + HAIR ? raised : undefined;
}

function cheaperModels({ budgets, catalogs, session }: Parts): string[] {
  const { harness, modelId = "" } = session.view.info;
  const priceOf = (id: string): number => {
    const rates = budgets.accounts.ledger.rates(id);
    return rates ? rates.input + rates.output : NaN;
  };
  const own = priceOf(modelId);
  return catalogs.of(harness).current.models
    .map(({ id, resolvedId = id }) => ({ id, price: priceOf(resolvedId) }))
    .filter(({ id, price }) => price < own && id !== "default" && !catalogs.whyBarred(harness, id))
    .sort((a, b) => b.price - a.price).map(({ id }) => id);
}

/** @param subject Asked anew each time, as delegates come and go. */
export function spentBudget(parts: Parts, subject: () => Subject): Obstacle {
  const { budgets, session } = parts;
  const { key, delegate } = subject();
  const standing = (): Standing => budgets.standing(subject());
  return {
    name: `${key} ${delegate?.id}`,
    delegationId: delegate?.id,
    problem: () => describeStanding("budgetSpent", standing()),
    card(): BudgetRequest | undefined {
      const now = budgets.isOn(key) && standing();
      if (!now || !isSpent(now)) return undefined;
      const suggestedUsd = suggestion(now);
      const models = delegate || suggestedUsd === undefined ? [] : cheaperModels(parts);
      return { kind: "budget", ...now, spenders: budgets.spenders(subject()), suggestedUsd, cheaperModels: models };
    },
    async accept({ model, budgetUsd = suggestion(standing()) }) {
      if (budgetUsd === undefined) return;
      try {
        // First, so that no request goes to the dearer model. A refusal leaves the budget spent, and the card comes back.
        if (model && !delegate) await session.selection.setModel(model);
        budgets.raise(subject(), budgetUsd);
      } catch (error) {
        session.guard.note(toProblem(error));
      }
    },
  };
}

export function missingPrice({ budgets }: Parts, modelId: string, delegationId?: string): Obstacle {
  return {
    name: `price ${modelId}`,
    delegationId,
    problem: () => problem("budgetNeedsPrice", modelId),
    card: () => budgets.areOn && budgets.needsPrice(modelId) ? { kind: "price", modelId } : undefined,
    accept: () => budgets.giveLeave(modelId),
  };
}
