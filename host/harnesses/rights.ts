import type { CliId } from "./task_harness.ts";

/** One of Claude Code's permission rules: `Tool` or `Tool(specifier)`. */
export interface Rule {
  tool: string;
  /** Absent where the rule covers every use of the tool. */
  specifier?: string;
}

export function parseRule(rule: string): Rule {
  const [, tool = rule.trim(), specifier] = /^\s*([^(\s]+)\((.*)\)\s*$/s.exec(rule) ?? [];
  return specifier && specifier !== "*" ? { tool, specifier } : { tool };
}

/** What Gemini CLI's policy engine can deny in the same way. */
export interface GeminiDenial {
  toolName: string[];
  commandPrefix?: string;
}

const GEMINI_TOOLS = new Map([
  ["Bash", ["run_shell_command"]],
  ["Edit", ["replace", "write_file"]],
  ["Write", ["write_file"]],
  ["WebFetch", ["web_fetch"]],
  ["WebSearch", ["google_web_search"]],
]);

export function geminiDenial({ tool, specifier }: Rule): GeminiDenial | undefined {
  const toolName = GEMINI_TOOLS.get(tool);
  if (!toolName || !specifier) return toolName && { toolName };
  // Only a rule on how a command starts has a counterpart; paths, domains and inner wildcards have none.
  const commandPrefix = tool === "Bash" ? /^([^*]+)[: ]\*$/.exec(specifier)?.[1]?.trim() : undefined;
  return commandPrefix ? { toolName, commandPrefix } : undefined;
}

export function deniesWebSearch({ tool, specifier }: Rule): boolean {
  return tool === "WebSearch" && !specifier;
}

const CLAUDE_ONLY_TOOLS = ["AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "TodoWrite", "SlashCommand"];

/** A rule about one of Claude Code's own agent types or dialogs leaves nothing to deny elsewhere. */
function concernsOnlyClaude({ tool, specifier }: Rule): boolean {
  return CLAUDE_ONLY_TOOLS.includes(tool) || (["Agent", "Task"].includes(tool) && specifier !== undefined);
}

const CARRIES: Record<CliId, (rule: Rule) => unknown> = {
  claude: () => true,
  codex: deniesWebSearch,
  gemini: geminiDenial,
};

/** The parent's deny rules that a child on this harness would not be held to. */
export function uncarriedRules(id: CliId, denyRules: readonly string[]): string[] {
  return [...new Set(denyRules)].filter((text) => {
    const rule = parseRule(text);
    return !concernsOnlyClaude(rule) && !CARRIES[id](rule);
  });
}
