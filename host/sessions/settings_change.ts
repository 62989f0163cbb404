import { isDeepStrictEqual } from "node:util";
import type { Settings } from "../protocol/settings.ts";

export type ChangeClass = "newSessions" | "live" | "reconnect";

/** `live` also covers what is read at the moment of use, such as the theme. */
const CLASSES: Record<keyof Settings, ChangeClass> = {
  harness: "newSessions",
  model: "newSessions",
  harnessModels: "newSessions",
  permissionMode: "newSessions",
  acpAgents: "reconnect",
  subagentModel: "live",
  subagentThinkingLevel: "live",
  forceSubagentModel: "live",
  agentModelOverrides: "live",
  preferCheapSubagents: "reconnect",
  fanOutLimit: "live",
  prices: "live",
  localCodexModels: "live",
  remotes: "live",
  budgets: "live",
  language: "live",
  theme: "live",
  sendKey: "live",
  notifications: "live",
  idleSeconds: "live",
  claudePath: "reconnect",
  codexPath: "reconnect",
  geminiPath: "reconnect",
  editorCommand: "live",
};

/** What it takes for a change of settings to have its effect. */
export function classifyChange(previous: Settings, next: Settings): Set<ChangeClass> {
  const keys = Object.keys(CLASSES) as (keyof Settings)[];
  return new Set(keys.filter((key) => !isDeepStrictEqual(previous[key], next[key])).map((key) => CLASSES[key]));
}
