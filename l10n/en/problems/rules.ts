export const rulesProblems = {
  notAProjectSetting: (key: string) => `"${key}" cannot be set for one project. Set it in your own settings.`,
  settingsIgnored: (keys: string, path: string) =>
    `Ignored in ${path}: ${keys}. A project sets only the harness, models, thinking levels and the fan-out limit.`,
  projectSettingsApply: (changes: string) =>
    `This project's .agent-dock/settings.json changes what runs here (${changes}).`,
  barredByAdministrator: (model: string, path: string, reason: string) =>
    `${model} is barred by your administrator${reason && `: ${reason}`} (${path}). Choose another model.`,
  barredByProject: (model: string, path: string, reason: string) =>
    `${model} is barred by this project${reason && `: ${reason}`} (${path}). Choose another model.`,
  barredSubstitute: (barred: string, substitute: string) =>
    `A policy bars ${barred}, so this runs on ${substitute} instead.`,
  barredReplaced: (barred: string) => `A policy bars ${barred}, so another model runs in its place.`,
  barredNotEnforced: (models: string) =>
    `Claude Code's managed settings override our list, so an agent file, a skill or a fallback could still reach ${models}. Ask your administrator to add them to deniedModels there.`,
  barredRoute: (alias: string, barred: string) =>
    `"${alias}" may send a request to ${barred}, which a policy bars. Choose one model by name.`,
};
