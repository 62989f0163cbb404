import type { Checkout, RunConfig } from "../../../host/protocol/children.ts";
import { BUILT_IN } from "../../../host/protocol/models.ts";
import { findModel } from "../../../host/rules/models.ts";
import { capabilitiesOf, harnessOptions, offeredModels, type RunChoices } from "../../../host/rules/run_choices.ts";
import type { RunField } from "../../../host/rules/run_match.ts";
import type { Messages } from "../../../l10n/en.ts";

/** A `default` entry that is our own, or the header's, is worded here. Every other name is the harness's. */
export function modelLabel(t: Messages, config: RunConfig, choices: RunChoices): string {
  const { harness, modelId: id } = config;
  const models = offeredModels(config, choices) ?? [];
  const model = models.find((each) => each.id === id);
  const standsFor = findModel(models, model?.resolvedId)?.displayName;
  if (id === "default" && harness === BUILT_IN) return t.shell.cliDefault(standsFor);
  if (id === "default" && capabilitiesOf(config, choices).localModelsOptIn) return t.children.codexDefault(standsFor);
  return model?.displayName ?? (id || t.children.defaultModel);
}

/** Each field of a config as the pickers word it. */
export function configLabels(
  messages: Messages,
  config: RunConfig,
  choices: RunChoices,
): Record<RunField, string> {
  const t = messages.children;
  return {
    harness: harnessOptions(config, choices).find(({ id }) => id === config.harness)?.displayName ?? config.harness,
    model: modelLabel(messages, config, choices),
    place: config.mode === "remote" ? t.remote(config.remote ?? "") : t.local,
    worktree: config.worktree ? t.inWorktrees : "",
  };
}

export function checkoutLabel({ children: t }: Messages, checkout: Checkout | undefined): string {
  if (!checkout) return t.noRepository;
  const { branch, commit, dirty } = checkout;
  return `${branch || t.detached} @ ${commit.slice(0, 7)}${dirty ? ` · ${t.uncommitted}` : ""}`;
}
