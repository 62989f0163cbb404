import { toolKind } from "../../../rules/tool_kind.ts";
import { parseRule } from "../../rights.ts";

/** What Gemini CLI's policy engine can deny in the same way. */
export interface GeminiDenial {
  toolName: string[];
  commandPrefix?: string;
}

const TOOLS = new Map([
  ["Bash", ["run_shell_command"]],
  ["PowerShell", ["run_shell_command"]],
  ["Edit", ["replace", "write_file"]],
  ["Write", ["write_file"]],
  ["WebFetch", ["web_fetch"]],
  ["WebSearch", ["google_web_search"]],
]);

/** The counterpart of one of Claude Code's deny rules, where there is one. */
export function geminiDenial(rule: string): GeminiDenial | undefined {
  const { tool, specifier } = parseRule(rule);
  const toolName = TOOLS.get(tool);
  if (!toolName || !specifier) return toolName && { toolName };
  // Only a rule on how a command starts has a counterpart; paths, domains and inner wildcards have none.
  const commandPrefix = toolKind(tool) === "command" ? /^([^*]+)[: ]\*$/.exec(specifier)?.[1]?.trim() : undefined;
  return commandPrefix ? { toolName, commandPrefix } : undefined;
}
