import { runningDemo as en } from "../../l10n/en/running_demo.ts";
import { runningDemo as ja } from "../../l10n/ja/running_demo.ts";
import { spoken } from "./basic_scenes.ts";
import { type Scene, sceneLanguage, shellTool } from "./scene.ts";

const BUILD = {
  Bash: 'for step in $(seq 400); do echo "Compiling shader $step of 400"; sleep 1; done',
  PowerShell: 'foreach ($step in 1..400) { "Compiling shader $step of 400"; Start-Sleep 1 }',
};

/** Leaves a long build running, which gives the strip something to list. */
export const runningScene: Scene = (request) => {
  const language = sceneLanguage(request, "running");
  if (!language) return undefined;
  const words = language === "ja" ? ja : en;
  if (request.step > 0) return spoken(request.toolResults[0]?.isError ? words.declined : words.started);
  const name = shellTool(request);
  const input = { command: BUILD[name], description: words.build, run_in_background: true };
  return { thinking: words.plan, tools: [{ name, input }] };
};
