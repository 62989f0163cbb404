import type { Catalog, HarnessId } from "../protocol/models.ts";
import type { Rates, Saving } from "../protocol/usage.ts";
import { costAt, sumFigures } from "../rules/figures.ts";
import { findModel, isSameType } from "../rules/models.ts";
import type { Part } from "./sums.ts";

const MOST_SAVINGS = 3;
/** A model that costs more than this share is not worth a change. */
const WORTHWHILE_SHARE = 0.8;

/**
 * The types of subagent that would have cost less on the cheapest model that a per-type row can name, largest saving
 * first. Only a type that this project has can get a row.
 */
export function findSavings(
  parts: Part[],
  harness: HarnessId,
  { agentTypes, hookModels, models }: Pick<Catalog, "agentTypes" | "hookModels" | "models">,
  ratesOf: (modelId: string) => Rates | undefined,
): Saving[] {
  const choices = hookModels.flatMap((model) => {
    const modelId = findModel(models, model)?.resolvedId ?? model;
    const rates = ratesOf(modelId);
    return rates ? { model, modelId, rates } : [];
  });
  const priced = parts.filter((part) =>
    part.harness === harness && part.delegationId && !part.childId && !part.unpricedTokens
  );

  return agentTypes.flatMap(({ name }) => {
    const byModel = Map.groupBy(
      priced.filter(({ agentType }) => isSameType(agentType, name)),
      ({ modelId }) => modelId,
    );
    return [...byModel].flatMap(([modelId, own]) => {
      const spent = sumFigures(own);
      const [cheaper] = choices.map(({ rates, ...choice }) => ({ ...choice, costUsd: costAt(rates, spent) }))
        .sort((a, b) => a.costUsd - b.costUsd);
      if (!cheaper || cheaper.modelId === modelId || cheaper.costUsd >= spent.costUsd * WORTHWHILE_SHARE) return [];
      const runs = new Set(own.map(({ sessionId, delegationId }) => `${sessionId} ${delegationId}`)).size;
      return { agentType: name, modelId, runs, costUsd: spent.costUsd, cheaper };
    });
  }).sort((a, b) => (b.costUsd - b.cheaper.costUsd) - (a.costUsd - a.cheaper.costUsd)).slice(0, MOST_SAVINGS);
}
