import { cli as en } from "../../l10n/en/cli.ts";
import { cli as ja } from "../../l10n/ja/cli.ts";
import type { ClaudeReply, ClaudeRequest } from "./claude_api.ts";

export type SceneName = keyof typeof en.demoPrompts;

/** Plays the model's part for one suggested prompt, and gives nothing for any other request. */
export type Scene = (request: ClaudeRequest, context: { project: string }) => ClaudeReply | undefined;

/** The scene that the request's prompt belongs to. */
export function sceneOf(
  request: Pick<ClaudeRequest, "prompt">,
): { name: SceneName; language?: "en" | "ja" } | undefined {
  return (Object.keys(en.demoPrompts) as SceneName[]).map((name) => ({ name, language: sceneLanguage(request, name) }))
    .find(({ language }) => language);
}

/** The language in which the request's prompt is that scene's, if it is. */
export function sceneLanguage({ prompt }: Pick<ClaudeRequest, "prompt">, name: SceneName): "en" | "ja" | undefined {
  return prompt.includes(en.demoPrompts[name]) ? "en" : prompt.includes(ja.demoPrompts[name]) ? "ja" : undefined;
}

/** On Windows without Git's Bash, Claude Code has only PowerShell. */
export function shellTool({ tools }: ClaudeRequest): "Bash" | "PowerShell" {
  return tools.includes("Bash") ? "Bash" : "PowerShell";
}
