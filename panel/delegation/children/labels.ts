import type { Checkout, RunConfig } from "../../../host/protocol/children.ts";
import { findModel, type HarnessId, type ModelEntry } from "../../../host/protocol/models.ts";
import { harnessOptions, offeredModels, type RunChoices } from "../../../host/protocol/run_choices.ts";
import type { RunField } from "../../../host/protocol/run_match.ts";
import type { Messages } from "../../../l10n/en.ts";

/** Built-in words the CLI's own default as the header does. Every other name is the harness's. */
export function modelLabel(t: Messages, harness: HarnessId, id: string, models: ModelEntry[]): string {
  const model = models.find((each) => each.id === id);
  if (harness !== "builtin" || id !== "default") return model?.displayName ?? (id || t.children.defaultModel);
  return t.shell.cliDefault(findModel(models, model?.resolvedId)?.displayName);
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
    model: modelLabel(messages, config.harness, config.modelId, offeredModels(config, choices) ?? []),
    place: config.mode === "remote" ? t.remote(config.remote ?? "") : t.local,
    worktree: config.worktree ? t.inWorktrees : "",
  };
}

export function checkoutLabel({ children: t }: Messages, checkout: Checkout | undefined): string {
  if (!checkout) return t.noRepository;
  const { branch, commit, dirty } = checkout;
  return `${branch || t.detached} @ ${commit.slice(0, 7)}${dirty ? ` · ${t.uncommitted}` : ""}`;
}
