import { join } from "node:path";
import { demo as en } from "../../l10n/en/demo.ts";
import { demo as ja } from "../../l10n/ja/demo.ts";
import { NOTES_FILE, offScriptReply, spoken, streamingScene } from "./basic_scenes.ts";
import type { ChildReply, ChildRequest } from "./child_script.ts";
import { type Scene, sceneLanguage, sceneOf } from "./scene.ts";

const LINES = { en, ja };

/** Claude Code begins the task, then hits a rate limit. */
export const handOverScene: Scene = (request, { project }) => {
  const language = sceneLanguage(request, "handOver");
  if (!language) return undefined;
  if (request.step > 0) return { status: 429, headers: { "x-should-retry": "false" } };
  const read = { name: "Read", input: { file_path: join(project, NOTES_FILE) } };
  return { ...spoken(LINES[language].handOver.opening), tools: [read] };
};

/** The model's part in a session on Codex or Gemini CLI. */
export function otherHarnessReply(request: ChildRequest): ChildReply {
  const { name, language } = sceneOf(request) ?? {};
  if (!language) return offScriptReply(request);
  const { opening, goingOn, claudeOnly } = LINES[language].handOver;
  if (name === "streaming") return streamingScene(request)!;
  const wasHandedOver = name === "handOver" && JSON.stringify(request.body).includes(opening);
  return spoken(wasHandedOver ? goingOn : claudeOnly);
}
