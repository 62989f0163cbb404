import { addUsage, type Usage } from "../protocol/delegation.ts";
import type { Rates } from "../protocol/usage.ts";
import { costAt } from "../rules/figures.ts";

const KINDS = ["input", "output", "cacheRead", "cacheWrite"] as const;
/** Where nothing else says how the kinds of token compare. */
const USUAL_PROPORTIONS: Rates = { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25 };
/** Variances, relative to a rate or a figure. */
const DOUBT = { knownRate: 1e-5, guessedRate: 0.25, figure: 1e-8 };
/** Figures that no one set of rates explains, as when a long context costs more, can push a fit past this factor. */
const WIDEST_CORRECTION = 5;

const ratesFrom = (rate: (kind: keyof Rates, index: number) => number): Rates =>
  Object.fromEntries(KINDS.map((kind, index) => [kind, rate(kind, index)])) as Record<keyof Rates, number>;
const dot = (left: number[], right: number[]): number =>
  left.reduce((sum, each, index) => sum + each * right[index]!, 0);

/** The same proportions, at the level at which a figure's tokens cost what it says. */
export function scaledTo(figure: Usage, rates: Rates): Rates {
  const factor = figure.costUsd! / costAt(rates, figure);
  return ratesFrom((kind) => rates[kind] * factor);
}

/**
 * The rates that explain a harness's figures for one model. A figure is one sum for four kinds of token, so this starts
 * from what is known and lets each figure correct it, by recursive least squares. Four unlike figures settle all four.
 * @param known Rates whose `input` and `output` can be trusted.
 */
export function impliedRates(figures: Usage[], known?: Rates): Rates {
  const sum = figures.reduce((total, figure) => addUsage(total, figure));
  const isKnown = known !== undefined && KINDS.every((kind) => known[kind] > 0);
  const start = isKnown ? known : scaledTo(sum, USUAL_PROPORTIONS);
  let factors = KINDS.map(() => 1);
  let doubt = KINDS.map((kind) =>
    KINDS.map((other) =>
      other !== kind ? 0 : isKnown && !kind.startsWith("cache") ? DOUBT.knownRate : DOUBT.guessedRate
    )
  );
  for (const figure of figures) {
    const shares = KINDS.map((kind) => figure[`${kind}Tokens`] * start[kind] / 1e6 / figure.costUsd!);
    const pull = doubt.map((row) => dot(row, shares));
    const spread = dot(pull, shares) + DOUBT.figure;
    const miss = 1 - dot(factors, shares);
    factors = factors.map((factor, row) => factor + pull[row]! * miss / spread);
    doubt = doubt.map((cells, row) => cells.map((cell, column) => cell - pull[row]! * pull[column]! / spread));
  }
  const isPlausible = factors.every((factor) => factor > 1 / WIDEST_CORRECTION && factor < WIDEST_CORRECTION);
  return scaledTo(sum, isPlausible ? ratesFrom((kind, index) => start[kind] * factors[index]!) : start);
}
