import { stringify } from "smol-toml";
import type { PermissionMode } from "../../protocol/models.ts";
import { geminiDenial, parseRule } from "../rights.ts";

/** The tools that change something or reach out; `mcp_*` is every MCP tool. */
const ACTING_TOOLS = ["run_shell_command", "write_file", "replace", "web_fetch", "mcp_*"];

/**
 * A policy file for one run. It outranks the user's own Gemini rules, so what those would allow unasked still comes
 * up as a request, and the parent's mode decides.
 */
export function policyFor(mode: PermissionMode, denyRules: readonly string[]): string {
  const denials = denyRules.flatMap((rule) => geminiDenial(parseRule(rule)) ?? []);
  // A child has no plan of its own to enter, and leaving one would change its mode.
  const rule = [...denials, { toolName: ["enter_plan_mode", "exit_plan_mode", "ask_user"] }]
    .map((denial) => ({ ...denial, decision: "deny", priority: 900 }));
  if (mode !== "bypassPermissions") {
    const decision = mode === "plan" || mode === "dontAsk" ? "deny" : "ask_user";
    rule.push({ toolName: ACTING_TOOLS, decision, priority: 100 });
  }
  return stringify({ rule });
}
