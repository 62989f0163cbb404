import { readFileSync } from "node:fs";
import { join } from "node:path";
import { demo as en } from "../../l10n/en/demo.ts";
import { demo as ja } from "../../l10n/ja/demo.ts";
import type { ClaudeReply, ClaudeRequest } from "./claude_api.ts";
import { type Scene, sceneLanguage } from "./scene.ts";

const LINES = { en, ja };
const WORD_DELAY_MS = 25;

export const NOTES_FILE = "NOTES.md";
export const NOTES_TEXT = "# Notes\n\n- [x] Add a door\n";

export const spoken = (text: string, wordDelayMs = WORD_DELAY_MS): ClaudeReply => ({ text, wordDelayMs });

export function streamingScene(request: Pick<ClaudeRequest, "prompt">): ClaudeReply | undefined {
  const language = sceneLanguage(request, "streaming");
  return language && { thinking: LINES[language].thinking, ...spoken(LINES[language].tour) };
}

export const editScene: Scene = (request, { project }) => {
  const language = sceneLanguage(request, "edit");
  if (!language) return undefined;
  const lines = LINES[language];
  const file_path = join(project, NOTES_FILE);
  if (request.step === 0) return { ...spoken(lines.reading), tools: [{ name: "Read", input: { file_path } }] };
  if (request.step > 1) return spoken(request.toolResults[0]?.isError ? lines.editDenied : lines.edited);
  const old_string = readFileSync(file_path, "utf8");
  return {
    tools: [{ name: "Edit", input: { file_path, old_string, new_string: `${old_string}- [ ] ${lines.note}\n` } }],
  };
};

const DELEGATES = [
  { key: "find", subagent_type: "Explore", model: "haiku", effort: "low" },
  { key: "plan", subagent_type: "Plan", model: "sonnet", effort: "high" },
  { key: "review", subagent_type: "general-purpose" },
] as const;

export const subagentsScene: Scene = (request, { project }) => {
  if (request.agentId) return delegateReply(request, project);
  const language = sceneLanguage(request, "subagents");
  if (!language) return undefined;
  const lines = LINES[language];
  if (request.step > 0) return spoken(lines.delegated);
  const tools = DELEGATES.map(({ key, ...choice }) => {
    const { name, task } = lines.delegates[key];
    return { name: "Agent", input: { description: name, prompt: task, run_in_background: false, ...choice } };
  });
  return { ...spoken(lines.delegating), tools };
};

function delegateReply({ prompt, step }: ClaudeRequest, project: string): ClaudeReply | undefined {
  const delegate = [en, ja].flatMap(({ delegates }) => Object.values(delegates)).find(({ task }) =>
    prompt.includes(task)
  );
  if (!delegate) return undefined;
  if (step > 0) return spoken(delegate.report, 6 * WORD_DELAY_MS);
  return { tools: [{ name: "Read", input: { file_path: join(project, NOTES_FILE) } }] };
}

/** For whatever else is typed. */
export function offScriptReply({ prompt }: Pick<ClaudeRequest, "prompt">): ClaudeReply {
  return spoken(LINES[/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]/u.test(prompt) ? "ja" : "en"].offScript);
}
