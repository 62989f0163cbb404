import type { PermissionMode } from "../../protocol/models.ts";
import { deniesWebSearch, parseRule } from "../rights.ts";

/**
 * Read-only with no way out. A command that one of the user's Codex rules allows runs outside a plain read-only
 * sandbox, but never outside one that hides a path, so this one hides a path that holds nothing.
 */
const SEALED = {
  default_permissions: "agent_dock_sealed",
  permissions: { agent_dock_sealed: { filesystem: { ":root": "read", "~/.agent-dock-sealed": "deny" } } },
};

const isSealed = (mode: PermissionMode): boolean => mode === "plan" || mode === "dontAsk";

/**
 * Short of bypassing permissions the sandbox stays read-only and offline, so each change comes up as a request.
 * Codex's `workspace-write` would let any command write, which `acceptEdits` does not.
 */
export function threadRights(mode: PermissionMode, denyRules: readonly string[]): object {
  const config = denyRules.map(parseRule).some(deniesWebSearch) ? { web_search: "disabled" } : {};
  if (isSealed(mode)) return { approvalPolicy: "never", config: { ...config, ...SEALED } };
  return { sandbox: "read-only", approvalPolicy: "on-request", approvalsReviewer: "user", config };
}

/** Given to the thread, full access would make Codex write the folder into the user's config.toml as trusted. */
export function turnRights(mode: PermissionMode): object {
  return mode === "bypassPermissions" ? { sandboxPolicy: { type: "dangerFullAccess" }, approvalPolicy: "never" } : {};
}
