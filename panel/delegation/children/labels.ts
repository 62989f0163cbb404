import type { Checkout, RunConfig } from "../../../host/protocol/children.ts";
import { findModel } from "../../../host/protocol/models.ts";
import { harnessOptions, offeredModels, type RunChoices } from "../../../host/protocol/run_choices.ts";
import type { RunField } from "../../../host/protocol/run_match.ts";
import type { Messages } from "../../../l10n/en.ts";

/** Each field of a config as the pickers word it. */
export function configLabels(
  { children: t }: Messages,
  config: RunConfig,
  choices: RunChoices,
): Record<RunField, string> {
  const model = findModel(offeredModels(config, choices) ?? [], config.modelId);
  return {
    harness: harnessOptions(config, choices).find(({ id }) => id === config.harness)?.displayName ?? config.harness,
    model: model?.id === config.modelId ? model.displayName : config.modelId || t.defaultModel,
    place: config.mode === "remote" ? t.remote(config.remote ?? "") : t.local,
    worktree: config.worktree ? t.inWorktrees : "",
  };
}

export function checkoutLabel({ children: t }: Messages, checkout: Checkout | undefined): string {
  if (!checkout) return t.noRepository;
  const { branch, commit, dirty } = checkout;
  return `${branch || t.detached} @ ${commit.slice(0, 7)}${dirty ? ` · ${t.uncommitted}` : ""}`;
}
