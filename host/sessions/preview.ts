import type { Choice } from "../harnesses/harness.ts";
import type { HarnessId, PreviewRow } from "../protocol/models.ts";
import { whyBarred } from "../rules/barred_models.ts";
import { withLayers } from "../rules/settings_layers.ts";
import type { Services } from "./services.ts";

/** What each agent type would run on under this parent, the settings and the policy. */
export async function previewSubagents(
  { catalogs, settings, policy }: Pick<Services, "catalogs" | "settings" | "policy">,
  harness: HarnessId,
  parent: Choice,
  request?: { model?: string },
): Promise<PreviewRow[]> {
  const rows = await catalogs.of(harness).withProbe((probe) => {
    const barred = (model: string) => whyBarred(policy.state.deniedModels, model, probe.catalog.models);
    return probe.previewSubagents(settings.values, parent, request, barred);
  });
  return rows.map((row) => ({ ...row, candidates: withLayers(row.candidates, row.type, settings.state.layers) }));
}
