import { isDeepStrictEqual } from "node:util";
import type { PolicyState } from "../protocol/policy.ts";
import { BUDGET_KEYS } from "../protocol/settings.ts";
import type { HostPlace } from "./place.ts";
import { type Policy, type PolicyFile, policyFiles, readPolicyFile } from "./policy.ts";
import { pollFiles } from "./poll_files.ts";

function together(policies: Map<PolicyFile, Policy>): PolicyState {
  const state: PolicyState = { deniedModels: [], budgets: {} };
  for (const [file, { deniedModels = [], budgets = {}, reason = "" }] of policies) {
    const source = { ...file, reason: reason.trim() };
    state.deniedModels.push(...deniedModels.filter(Boolean).map((model) => ({ ...source, model })));
    for (const key of BUDGET_KEYS) {
      const usd = budgets[key];
      if (typeof usd === "number" && usd < (state.budgets[key]?.usd ?? Infinity)) {
        state.budgets[key] = { ...source, usd };
      }
    }
  }
  return state;
}

/** The barred models and the budgets of the policy files, as they are now. */
export class PolicyWatch {
  readonly close: () => void;
  readonly #policies: Map<PolicyFile, Policy>;
  readonly #listeners = new Set<(state: PolicyState, previous: PolicyState) => void>();
  #state: PolicyState = { deniedModels: [], budgets: {} };

  constructor(place: HostPlace) {
    const files = policyFiles(place);
    this.#policies = new Map(files.map((file) => [file, {}]));
    this.reload();
    this.close = pollFiles(files.map(({ path }) => path), () => this.reload());
  }

  get state(): PolicyState {
    return this.#state;
  }

  onChange(listener: (state: PolicyState, previous: PolicyState) => void): void {
    this.#listeners.add(listener);
  }

  /** For what must not wait for the next poll. */
  reload(): void {
    for (const file of this.#policies.keys()) {
      try {
        this.#policies.set(file, readPolicyFile(file.path));
      } catch { /* Such a file lets nothing start, and says why there. What runs stays under what it said before. */ }
    }
    const [previous, state] = [this.#state, together(this.#policies)];
    if (isDeepStrictEqual(previous, state)) return;
    this.#state = state;
    for (const listener of this.#listeners) listener(state, previous);
  }
}
