import type { Settings } from "../protocol/settings.ts";

export const DEFAULT_SETTINGS: Settings = {
  model: "",
  subagentModel: "",
  subagentThinkingLevel: "",
  forceSubagentModel: true,
  agentModelOverrides: [],
  preferCheapSubagents: false,
  fanOutLimit: 8,
  localCodexModels: false,
  remotes: [],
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
