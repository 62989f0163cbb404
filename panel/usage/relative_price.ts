import type { Catalog } from "../../host/protocol/models.ts";
import { findModel } from "../../host/rules/models.ts";
import type { Choice } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";

/**
 * Adds to each model how its price compares with that of the one in use, which so keeps its short name.
 * @param inUse An alias or id. Where it has no price, the cheapest choice stands in.
 */
export function withRelativePrices(
  store: DockStore,
  catalog: Pick<Catalog, "models" | "cliDefaultModelId">,
  inUse: string | undefined,
  choices: Choice[],
): Choice[] {
  const known = store.host.get()!.usage?.rates ?? {};
  function priceOf(model = ""): number {
    const rates = known[findModel(catalog.models, model)?.resolvedId ?? model];
    return rates ? rates.input + rates.output : 0;
  }
  const base = priceOf(inUse || catalog.cliDefaultModelId) ||
    Math.min(...choices.map(({ value }) => priceOf(value) || Infinity));
  return choices.map((choice) => {
    const times = Number((priceOf(choice.value) / base).toPrecision(2));
    if (!times || times === 1) return choice;
    return { ...choice, label: store.messages.get()!.usage.relativePrice(choice.label, times) };
  });
}
