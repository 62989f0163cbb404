import { type Problem, problem } from "../../protocol/problem.ts";

const RISKS = { unity: "unitySceneRisk", prefab: "unityPrefabRisk", meta: "unityMetaRisk" } as const;
const EDITING_TOOLS = ["Edit", "MultiEdit", "Write"];
const SHELL_TOOLS = ["Bash", "PowerShell"];

/** An asset's ending, but not the `.unity` in `com.unity.ugui` or in `Main.unity.meta`. */
const ASSET_IN_COMMAND = /\.(unity|prefab|meta)(?![\w./\\-])/gi;
const MOVES_ASSETS = /(?:^|[\s;&|(])(?:mv|rm|Move-Item|Remove-Item|Rename-Item)\s[^;&|\n]*\bAssets(?![\w.-])/i;

/** The command, or the edited paths, one a line. */
function touchedBy(tool: string, input: Record<string, unknown>): string {
  // A Codex child's patch of several files has a key for each.
  if (tool === "ApplyPatch") return Object.keys(input).join("\n");
  if (SHELL_TOOLS.includes(tool)) return String(input.command);
  return EDITING_TOOLS.includes(tool) ? String(input.file_path) : "";
}

/** What a command or edit risks by touching a scene, a prefab or a `.meta` file. */
export function assetWarnings(tool: string, input: Record<string, unknown>): Problem[] {
  const isCommand = SHELL_TOOLS.includes(tool);
  const text = touchedBy(tool, input);
  const matches = text.matchAll(isCommand ? ASSET_IN_COMMAND : /\.(unity|prefab|meta)$/gim);
  const endings = new Set(Array.from(matches, ([, ending]) => ending!.toLowerCase() as keyof typeof RISKS));
  const warnings = Array.from(endings, (ending) => problem(RISKS[ending]));
  if (isCommand && !endings.has("meta") && MOVES_ASSETS.test(text)) warnings.push(problem("unityMoveRisk"));
  return warnings;
}
