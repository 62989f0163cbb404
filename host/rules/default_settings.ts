import type { Settings } from "../protocol/settings.ts";

export const DEFAULT_SETTINGS: Settings = {
  harness: "claude",
  model: "",
  harnessModels: {},
  permissionMode: "",
  acpAgents: [],
  subagentModel: "",
  subagentThinkingLevel: "",
  forceSubagentModel: true,
  agentModelOverrides: [],
  preferCheapSubagents: false,
  fanOutLimit: 8,
  prices: {},
  localCodexModels: false,
  remotes: [],
  budgets: {},
  language: "auto",
  theme: "auto",
  sendKey: "enter",
  notifications: true,
  idleSeconds: 600,
  claudePath: "",
  codexPath: "",
  geminiPath: "",
  editorCommand: "",
};

/** The harness that the setting `model` and the state's `catalog` are about, and that a session had before it could choose. */
export const FIRST_HARNESS = DEFAULT_SETTINGS.harness;

/** The model that new sessions on a harness start with; empty to leave it to the harness. */
export function defaultModel({ model, harnessModels }: Settings, harness: string): string {
  return (harness === FIRST_HARNESS && model) || (Object.hasOwn(harnessModels, harness) ? harnessModels[harness]! : "");
}
