import { planDemo as en } from "../../l10n/en/plan_demo.ts";
import { planDemo as ja } from "../../l10n/ja/plan_demo.ts";
import { spoken } from "./basic_scenes.ts";
import type { ClaudeRequest } from "./claude_api.ts";
import { type Scene, sceneLanguage } from "./scene.ts";

/** In plan mode the CLI names the file that a plan has to be written to. */
export function planFile({ body }: ClaudeRequest): string | undefined {
  const escaped = JSON.stringify(body.messages).match(/(?<= )[^ ]+(?:\/|\\\\)plans(?:\/|\\\\)[\w-]+\.md/g)?.at(-1);
  return escaped?.replaceAll("\\\\", "\\");
}

/** Puts up a plan, and then says which model has got it. */
export const planScene: Scene = (request) => {
  const language = sceneLanguage(request, "plan");
  if (!language) return undefined;
  const words = language === "ja" ? ja : en;
  const steps = [
    { name: "EnterPlanMode", input: {} },
    { name: "Write", input: { file_path: planFile(request), content: words.plan } },
    { name: "ExitPlanMode", input: {} },
  ];
  const step = steps[request.step];
  if (step) return { tools: [step] };
  return spoken(request.toolResults[0]?.isError ? words.declined : words.building(request.model));
};
