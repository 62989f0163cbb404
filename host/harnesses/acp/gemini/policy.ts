import { stringify } from "smol-toml";
import type { PermissionMode } from "../../../protocol/models.ts";
import { HOST_SERVER } from "../../run_tool.ts";
import { geminiDenial } from "./denials.ts";

/** The tools that change something or reach out; `mcp_*` is every MCP tool. */
const ACTING_TOOLS = ["run_shell_command", "write_file", "replace", "web_fetch", "mcp_*"];

const READING_TOOLS = ["read_file", "read_many_files", "list_directory", "glob", "grep_search", "google_web_search"];

/** What becomes of those tools in a mode. */
export function decisionIn(mode: PermissionMode): "allow" | "ask_user" | "deny" {
  return mode === "bypassPermissions" ? "allow" : mode === "plan" || mode === "dontAsk" ? "deny" : "ask_user";
}

/**
 * No session or child gets these. Entering or leaving a plan would change the mode behind the host's back. Over ACP a
 * subagent's launch cannot be asked about, and so not held by the fan-out guard, and its own requests reach nobody.
 */
const WITHHELD_TOOLS = ["enter_plan_mode", "exit_plan_mode", "ask_user", "invoke_agent"];

/**
 * A policy file for one process. It outranks the user's own Gemini rules, so what those would allow unasked still comes
 * up as a request, and the mode decides.
 */
export function policyFor(mode: PermissionMode, denyRules: readonly string[], { asksToRead = false } = {}): string {
  const decision = decisionIn(mode);
  const denials = [...denyRules.flatMap((rule) => geminiDenial(rule) ?? []), { toolName: WITHHELD_TOOLS }];
  const rule = [
    ...denials.map((denial) => ({ ...denial, decision: "deny", priority: 900 })),
    { mcpName: HOST_SERVER, toolName: "*", decision: "allow", priority: 200 },
    ...decision === "allow" ? [] : [{ toolName: ACTING_TOOLS, decision, priority: 100 }],
    ...asksToRead ? [{ toolName: READING_TOOLS, decision: "ask_user", priority: 100 }] : [],
  ];
  return stringify({ rule });
}
