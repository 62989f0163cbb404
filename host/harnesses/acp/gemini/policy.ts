import { stringify } from "smol-toml";
import type { PermissionMode } from "../../../protocol/models.ts";
import { HOST_SERVER } from "../../run_tool.ts";
import { geminiDenial } from "./denials.ts";

/** The tools that change something or reach out; `mcp_*` is every MCP tool. */
const ACTING_TOOLS = ["run_shell_command", "write_file", "replace", "web_fetch", "mcp_*"];

/** What becomes of those tools in a mode. */
export function decisionIn(mode: PermissionMode): "allow" | "ask_user" | "deny" {
  return mode === "bypassPermissions" ? "allow" : mode === "plan" || mode === "dontAsk" ? "deny" : "ask_user";
}

/**
 * A policy file for one process. It outranks the user's own Gemini rules, so what those would allow unasked still comes
 * up as a request, and the mode decides.
 * @param subagents The names of Gemini CLI's subagents, since a rule cannot speak of all of them.
 */
export function policyFor(mode: PermissionMode, denyRules: readonly string[], subagents: readonly string[]): string {
  const decision = decisionIn(mode);
  const denials = denyRules.flatMap((rule) => geminiDenial(rule) ?? []);
  // Entering or leaving a plan would change its mode behind the host's back.
  const rule: object[] = [...denials, { toolName: ["enter_plan_mode", "exit_plan_mode", "ask_user"] }]
    .map((denial) => ({ ...denial, decision: "deny", priority: 900 }));
  // ACP carries no request from a subagent, which would wait for its answer for ever.
  for (const subagent of subagents) {
    const toolName = [...ACTING_TOOLS, "activate_skill"];
    const denyMessage = "A subagent cannot ask the user for this. Report back what the main agent should do.";
    rule.push({
      subagent,
      toolName,
      priority: 300,
      ...decision === "allow" ? { decision, allowRedirection: true } : { decision: "deny", denyMessage },
    });
  }
  rule.push({ mcpName: HOST_SERVER, toolName: "*", decision: "allow", priority: 200 });
  // The request is where the fan-out guard holds a launch.
  rule.push({ toolName: "invoke_agent", decision: "ask_user", priority: 100 });
  if (decision !== "allow") rule.push({ toolName: ACTING_TOOLS, decision, priority: 100 });
  return stringify({ rule });
}
