import type { Usage } from "../protocol/delegation.ts";
import type { Settings } from "../protocol/settings.ts";
import type { Rates } from "../protocol/usage.ts";
import { costAt } from "../rules/figures.ts";
import { impliedRates, scaledTo } from "./implied_rates.ts";
import type { Sql } from "./ledger_file.ts";
import type { Basis } from "./schema.ts";

export type RatesOrigin = "stated" | "listed";

/** The entries of one series, added up. */
export interface Priceable extends Usage {
  conversation: number;
  modelId: string;
  basis: Basis;
  usd: number;
}

/** A price that changes shows in the implied rates after this many conversations. */
const RECENT_FIGURES = 20;

const FIGURES = `SELECT input AS inputTokens, cache_read AS cacheReadTokens, cache_write AS cacheWriteTokens,
  output AS outputTokens, usd AS costUsd FROM totals WHERE usd > 0 AND`;

const plainId = (modelId: string): string => modelId.trim().toLowerCase().replace(/\[\w+\]$/, "");

/** With no rates, it notes that this origin has none. */
export function saveRates(sql: Sql, modelId: string, origin: RatesOrigin, rates?: Rates): void {
  sql.run("INSERT OR REPLACE INTO rates VALUES (?, ?, ?)", modelId, origin, JSON.stringify(rates ?? null));
}

/**
 * Says what tokens cost, as things stand at one moment. Costs are worked out when they are read, so a price that the
 * user sets, or a figure that a harness gives later, holds for earlier requests too.
 */
export class Pricing {
  readonly #sql: Sql;
  readonly #own = new Map<string, Rates>();
  readonly #models = new Map<string, Partial<Record<RatesOrigin | "implied", Rates>>>();
  readonly #figures = new Map<string, Rates>();

  constructor(sql: Sql, prices: Settings["prices"]) {
    this.#sql = sql;
    for (const [modelId, { input, output, cacheRead = input, cacheWrite = input }] of Object.entries(prices)) {
      this.#own.set(plainId(modelId), { input, output, cacheRead, cacheWrite });
    }
  }

  /** What a model's next request would be priced at. */
  rates(modelId: string): Rates | undefined {
    const { implied, stated, listed } = this.#known(modelId);
    return this.#ownRates(modelId) ?? implied ?? stated ?? listed;
  }

  /** Whether the list prices could add nothing. */
  hasBetterThanList(modelId: string): boolean {
    const { implied, stated } = this.#known(modelId);
    return (implied ?? stated) !== undefined;
  }

  /** Whether the model has no rates, and the list has never been asked for any. */
  needsList(modelId: string): boolean {
    return !this.rates(modelId) && !("listed" in this.#known(modelId));
  }

  /** Nothing for what is unpriced. */
  cost(part: Priceable): number | undefined {
    const own = this.#ownRates(part.modelId);
    if (own) return costAt(own, part);
    if (part.basis === "reported") return part.usd;
    const { implied, stated } = this.#known(part.modelId);
    const rates = implied ? this.#conversationRates(part, implied) : stated;
    if (rates) return costAt(rates, part);
    return part.basis === "listed" ? part.usd : undefined;
  }

  #ownRates(modelId: string): Rates | undefined {
    if (this.#own.size === 0) return undefined;
    return this.#own.get(plainId(modelId)) ?? this.#own.get(plainId(modelId).replace(/-\d{8}$/, ""));
  }

  #known(modelId: string): Partial<Record<RatesOrigin | "implied", Rates>> {
    let known = this.#models.get(modelId);
    if (known) return known;
    this.#models.set(modelId, known = {});
    const saved = "SELECT origin, rates FROM rates WHERE model = ?";
    for (const { origin, rates } of this.#sql.all<{ origin: RatesOrigin; rates: string }>(saved, modelId)) {
      known[origin] = JSON.parse(rates) ?? undefined;
    }
    const recent = this.#sql.all<Usage>(`${FIGURES} model = ? ORDER BY spent_at DESC LIMIT ${RECENT_FIGURES}`, modelId);
    if (recent.length > 0) known.implied = impliedRates(recent, known.stated ?? known.listed);
    return known;
  }

  /** The rates at which a conversation's requests add up to exactly the harness's figure for them. */
  #conversationRates({ conversation, modelId }: Priceable, implied: Rates): Rates {
    const key = `${conversation} ${modelId}`;
    if (!this.#figures.has(key)) {
      const figure = this.#sql.get<Usage>(`${FIGURES} conversation = ? AND model = ?`, conversation, modelId);
      this.#figures.set(key, figure ? scaledTo(figure, implied) : implied);
    }
    return this.#figures.get(key)!;
  }
}
