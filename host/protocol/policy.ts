import type { BudgetKey } from "./settings.ts";

/** The policy file that a restriction comes from. */
export interface PolicySource {
  owner: "administrator" | "project";
  path: string;
  /** Its author's words; may be empty. */
  reason: string;
}

export interface DeniedModel extends PolicySource {
  /** An alias or id, as the file spells it. */
  model: string;
}

/** What the policy files say of models and money, taken together. */
export interface PolicyState {
  /** The administrator's first. */
  deniedModels: DeniedModel[];
  /** The lowest of each. */
  budgets: Partial<Record<BudgetKey, PolicySource & { usd: number }>>;
}
