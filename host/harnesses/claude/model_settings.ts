import { join } from "node:path";
import type { Settings } from "@anthropic-ai/claude-agent-sdk";
import type { Place } from "../process/program.ts";
import type { AppliedSettings } from "./claude_cli.ts";
import { readConfig } from "./config_files.ts";

const VARIABLE = /^(ANTHROPIC_(\w+_)?MODEL|CLAUDE_CODE_(SUBAGENT_MODEL(_FORCE)?|EFFORT_LEVEL|FORK_SUBAGENT))$/;
const KEYS = ["model", "fallbackModel", "availableModels", "effortLevel", "maxEffortLevel", "modelSettings"];
const PROJECT_FILES = { projectSettings: "settings.json", localSettings: "settings.local.json" };

/** The settings and variables with a say in model or level. None of them holds a secret or runs code. */
export function modelSettingsOf(settings: Settings): Settings {
  return {
    ...Object.fromEntries(Object.entries(settings).filter(([key]) => KEYS.includes(key))),
    env: Object.fromEntries(Object.entries(settings.env ?? {}).filter(([name]) => VARIABLE.test(name))),
  };
}

/** Those of the project's own files, weakest first. */
export function projectModelSettings({ cwd: project }: Place): AppliedSettings["sources"] {
  return Object.entries(PROJECT_FILES).map(([source, name]) => (
    { source, settings: modelSettingsOf(readConfig<Settings>(join(project, ".claude", name))) }
  ));
}
