import { readFileSync } from "node:fs";
import { join } from "node:path";
import { editor as en } from "../../l10n/en/editor.ts";
import { editor as ja } from "../../l10n/ja/editor.ts";
import { type Scene, sceneLanguage } from "./scene.ts";
import { DEMO_FAULT, logDemoCompile } from "./unity_project.ts";

const WORD_DELAY_MS = 25;

/** Mends the demo project's compile error, on the suggested prompt or on the Unity bar's request for a fix. */
export const unityScene: Scene = (request, { project }) => {
  const asked = [en, ja].find(({ unity }) => request.prompt.includes(unity.fixPrompt));
  const words = (asked ?? { en, ja, none: undefined }[sceneLanguage(request, "unity") ?? "none"])?.demo;
  if (!words) return undefined;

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
