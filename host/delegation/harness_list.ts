import type { Host } from "../host.ts";
import type { HarnessEntry } from "../protocol/harnesses.ts";
import { BUILT_IN } from "../protocol/models.ts";
import type { ModelEntry } from "../protocol/models.ts";
import type { Problem } from "../protocol/problem.ts";
import { Places } from "./places.ts";

export interface ListedHarness extends HarnessEntry {
  models: ModelEntry[];
  /** Why an enabled harness gave no models. */
  problem?: Problem;
}

/** This machine's harnesses, enabled ones first, once all their catalogs have arrived. */
export async function listHarnesses(host: Host): Promise<ListedHarness[]> {
  const places = new Places(host);
  const { harnesses } = await places.test();
  return await Promise.all(harnesses.map(async (entry): Promise<ListedHarness> => {
    if (!entry.enabled) return { ...entry, models: [] };
    if (entry.id !== BUILT_IN) return { ...entry, ...await places.fetchCatalog(entry.id) };
    const catalog = host.catalogs.of(host.settings.values.harness);
    await catalog.ready();
    const { models, problem } = catalog.current;
    return { ...entry, models, problem };
  }));
}
