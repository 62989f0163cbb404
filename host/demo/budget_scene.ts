import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { budgetDemo as en } from "../../l10n/en/budget_demo.ts";
import { budgetDemo as ja } from "../../l10n/ja/budget_demo.ts";
import { NOTES_FILE, spoken } from "./basic_scenes.ts";
import { type Scene, sceneLanguage } from "./scene.ts";

const LINES = { en, ja };
const ROUNDS = 6;
/** Slow enough for the host to have read the new setting before the subagent has spent it. */
const WORD_DELAY_MS = 120;

/** About half of what the rounds cost, on whichever model the user has given subagents. */
const budgetOn = (model: string): number => model.includes("haiku") ? 0.02 : model.includes("sonnet") ? 0.5 : 1;

function setBudget(dataDir: string, usd: number): void {
  const path = join(dataDir, "settings.json");
  const text = existsSync(path) ? readFileSync(path, "utf8") : "{}";
  writeFileSync(path, applyEdits(text, modify(text, ["budgets", "delegateUsd"], usd, {})));
}

/** A subagent goes round in circles until its budget holds it. With more, it gets done. */
export function budgetScene(dataDir: string): Scene {
  return (request, { project }) => {
    const { agentId, prompt, step, toolResults } = request;
    const delegate = agentId && [en, ja].find(({ task }) => prompt.includes(task));
    if (delegate) {
      if (step === 0) setBudget(dataDir, budgetOn(request.model));
      if (step >= ROUNDS) return spoken(delegate.report);
      const read = { name: "Read", input: { file_path: join(project, NOTES_FILE), limit: step + 1 } };
      return { ...spoken(delegate.again, WORD_DELAY_MS), tools: [read], outputTokens: 14_000 };
    }
    const language = sceneLanguage(request, "budget");
    if (!language) return undefined;
    const lines = LINES[language];
    if (step > 0) return spoken(toolResults[0]?.text.includes(lines.report) ? lines.finished : lines.stopped);
    const input = { description: lines.name, prompt: lines.task, run_in_background: false };
    return { ...spoken(lines.opening), tools: [{ name: "Agent", input }] };
  };
}
