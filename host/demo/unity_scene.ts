import { readFileSync } from "node:fs";
import { join } from "node:path";
import { editor as en } from "../../l10n/en/editor.ts";
import { editor as ja } from "../../l10n/ja/editor.ts";
import { unityDemo as enLines } from "../../l10n/en/unity_demo.ts";
import { unityDemo as jaLines } from "../../l10n/ja/unity_demo.ts";
import { type Scene, sceneLanguage } from "./scene.ts";
import { DEMO_FAULT, logDemoCompile } from "./unity_project.ts";

const WORD_DELAY_MS = 25;

/** Mends the demo project's compile error, on the suggested prompt or on a request for a fix from the Unity bar. */
export const unityScene: Scene = (request, { project }) => {
  const asks = ({ unity }: typeof en): boolean =>
    [unity.fixPrompt, unity.fixOnePrompt].some((prompt) => request.prompt.includes(prompt));
  const language = asks(en) ? "en" : asks(ja) ? "ja" : sceneLanguage(request, "unity");
  if (!language) return undefined;
  const words = language === "ja" ? jaLines : enLines;

  const { path, line, wrong, right } = DEMO_FAULT;
  const file_path = join(project, path);
  const isFixed = !readFileSync(file_path, "utf8").includes(wrong);
  const say = (text: string, name?: string, input = {}): ReturnType<Scene> => ({
    text,
    wordDelayMs: WORD_DELAY_MS,
    tools: name ? [{ name, input }] : [],
  });
  switch (request.step) {
    case 0:
      return say(words.checking, request.tools.find((name) => name.endsWith("unity_console")));
    case 1:
      return isFixed ? say(words.alreadyFixed) : say(words.reading, "Read", { file_path });
    case 2:
      return say(words.cause, "Edit", { file_path, old_string: wrong, new_string: right });
    default:
      if (!isFixed) return say(words.declined);
      logDemoCompile(project, "success");
      return say(words.fixed(`${path}:${line}`));
  }
};
