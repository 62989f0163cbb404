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

const CLAUDE_ONLY_TOOLS = ["AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "TodoWrite", "SlashCommand"];

/** A rule about one of Claude Code's own agent types or dialogs leaves nothing to deny elsewhere. */
function concernsOnlyClaude({ tool, specifier }: Rule): boolean {
  return CLAUDE_ONLY_TOOLS.includes(tool) || (["Agent", "Task"].includes(tool) && specifier !== undefined);
}

/** The deny rules that an agent of this harness would not be held to. */
export function uncarriedRules(harness: { carries(rule: string): boolean }, denyRules: readonly string[]): string[] {
  return [...new Set(denyRules)].filter((rule) => !concernsOnlyClaude(parseRule(rule)) && !harness.carries(rule));
}
