import type { calcPrice, ModelPrice } from "@pydantic/genai-prices";
import type { StoredRequest } from "../harnesses/usage_log.ts";
import type { Rates } from "../protocol/usage.ts";
import { costAt } from "../rules/figures.ts";

const DAY_MS = 86_400_000;
/** How a gateway or a cloud may wrap a vendor's id, as in `us.anthropic.claude-…-v1:0` and `openai/gpt-…`. */
const WRAPPING = /^.*\/|^(\w+\.)?anthropic\.|-v\d+:\d+$|@\d+$/g;

function rateAt(price: ModelPrice[string], contextTokens: number): number | undefined {
  if (typeof price !== "object") return price;
  return price.tiers.findLast(({ start }) => contextTokens > start)?.price ?? price.base;
}

function ratesAt(price: ModelPrice, contextTokens: number): Rates | undefined {
  const [input, output] = [rateAt(price.input_mtok, contextTokens), rateAt(price.output_mtok, contextTokens)];
  if (input === undefined || output === undefined) return undefined;
  const cacheRead = rateAt(price.cache_read_mtok, contextTokens) ?? input;
  return { input, output, cacheRead, cacheWrite: rateAt(price.cache_write_mtok, contextTokens) ?? input };
}

/**
 * The vendors' list prices, from `@pydantic/genai-prices`. It is asked once for each model and day, since its own
 * arithmetic would take ten seconds for 100,000 requests.
 */
export class ListPrices {
  readonly #calculate: typeof calcPrice;
  readonly #prices = new Map<string, Map<number, ModelPrice | undefined>>();

  private constructor(calculate: typeof calcPrice) {
    this.#calculate = calculate;
  }

  static async load(): Promise<ListPrices> {
    return new ListPrices((await import("@pydantic/genai-prices")).calcPrice);
  }

  /** Today's, for a short context. */
  rates(modelId: string): Rates | undefined {
    const price = this.#price(modelId, Date.now());
    return price && ratesAt(price, 0);
  }

  /** At the rates of the request's day, and of its context's size. */
  cost({ modelId, at, usage, longCacheWriteTokens = 0 }: Omit<StoredRequest, "id">): number | undefined {
    const price = this.#price(modelId, at);
    const contextTokens = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
    const rates = price && ratesAt(price, contextTokens);
    if (!rates) return undefined;
    const surcharge = (rateAt(price.cache_write_1h_mtok, contextTokens) ?? rates.cacheWrite) - rates.cacheWrite;
    return costAt(rates, usage) + surcharge * longCacheWriteTokens / 1e6;
  }

  #price(modelId: string, at: number): ModelPrice | undefined {
    let byDay = this.#prices.get(modelId);
    if (!byDay) this.#prices.set(modelId, byDay = new Map());
    const day = Math.floor(at / DAY_MS);
    if (!byDay.has(day)) {
      const find = (id: string): ModelPrice | undefined =>
        this.#calculate({}, id, { timestamp: new Date(at) })?.model_price;
      byDay.set(day, find(modelId) ?? find(modelId.replace(WRAPPING, "")));
    }
    return byDay.get(day);
  }
}
