import type { PolicySource } from "./policy.ts";
import type { BudgetKey } from "./settings.ts";

/** How one budget stands. */
export interface Standing {
  key: BudgetKey;
  /** Whose it is, for a delegate's. */
  delegate?: { id: string; name: string };
  usd: number;
  spentUsd: number;
  /** Set where more was spent, on models with no price. */
  isAtLeast?: true;
  /** The most that a policy allows. */
  cap?: PolicySource & { usd: number };
}

export interface Spender {
  /** A delegate or, for the day's budget, a session. Empty for the session's own agent. */
  name: string;
  modelId: string;
  costUsd: number;
}

/** A budget is spent, and requests wait. An `allow` raises it to `budgetUsd`, and with `model` moves the session too. */
export interface BudgetRequest extends Standing {
  kind: "budget";
  /** The dearest first; not all of them where there are many. */
  spenders: Spender[];
  /** What an `allow` with no amount raises it to. Absent where a policy leaves no room. */
  suggestedUsd?: number;
  /** Models of the session's harness that cost less than its own. */
  cheaperModels: string[];
}

/** A model with no price is about to run under a budget. An `allow` is leave to run it uncounted from now on. */
export interface PriceRequest {
  kind: "price";
  modelId: string;
}
