import { totalTokens, type Usage } from "../protocol/delegation.ts";
import type { Figures, Rates } from "../protocol/usage.ts";

export function sumFigures(parts: Iterable<Figures>): Figures {
  const sum = {
    inputTokens: 0,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    outputTokens: 0,
    costUsd: 0,
    unpricedTokens: 0,
  };
  for (const part of parts) {
    sum.inputTokens += part.inputTokens;
    sum.cacheReadTokens += part.cacheReadTokens;
    sum.cacheWriteTokens += part.cacheWriteTokens;
    sum.outputTokens += part.outputTokens;
    sum.costUsd += part.costUsd;
    sum.unpricedTokens += part.unpricedTokens;
  }
  return sum;
}

/** A usage with no cost is unpriced as a whole. */
export function figuresOf(usage: Usage): Figures {
  const { costUsd, unpricedTokens = 0 } = usage;
  return {
    ...usage,
    costUsd: costUsd ?? 0,
    unpricedTokens: costUsd === undefined ? totalTokens(usage) : unpricedTokens,
  };
}

export function asUsage({ costUsd, unpricedTokens, ...tokens }: Figures): Usage {
  if (unpricedTokens === 0) return { ...tokens, costUsd };
  return unpricedTokens < totalTokens(tokens) ? { ...tokens, costUsd, unpricedTokens } : tokens;
}

export function costAt(rates: Rates, usage: Usage): number {
  return (usage.inputTokens * rates.input + usage.outputTokens * rates.output +
    usage.cacheReadTokens * rates.cacheRead + usage.cacheWriteTokens * rates.cacheWrite) / 1e6;
}

/** Small sums keep four decimals and at least two significant digits, so that none reads as nothing. */
export function formatUsd(usd: number): string {
  const digits = usd > 0 && usd < 0.1 ? Math.min(20, Math.max(4, 1 - Math.floor(Math.log10(usd)))) : 2;
  const [whole, fraction] = usd.toFixed(digits).split(".") as [string, string];
  return `$${whole.replace(/\B(?=(\d{3})+$)/g, ",")}.${fraction.replace(/(?<=\d\d)0+$/, "")}`;
}

/** A cost as people read it: never $0 for what has no price, and "at least" for a sum that holds such. */
export function describeCost(figures: Figures, words: { unpriced: string; atLeast(cost: string): string }): string {
  if (figures.unpricedTokens === 0) return formatUsd(figures.costUsd);
  return figures.costUsd > 0 ? words.atLeast(formatUsd(figures.costUsd)) : words.unpriced;
}
