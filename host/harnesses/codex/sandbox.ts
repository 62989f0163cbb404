import type { PermissionMode } from "../../protocol/models.ts";
import { parseRule, type Rule } from "../rights.ts";
import type { Config, ThreadStartParams, TurnStartParams } from "./generated.ts";

/**
 * Read-only with no way out. A command that one of the user's Codex rules allows runs outside a plain read-only
 * sandbox, but never outside one that hides a path, so this one hides a path that holds nothing.
 */
const SEALED = {
  default_permissions: "agent_dock_sealed",
  permissions: { agent_dock_sealed: { filesystem: { ":root": "read", "~/.agent-dock-sealed": "deny" } } },
};

/** A thread is sealed or not for as long as its process lives. */
export const isSealed = (mode: PermissionMode): boolean => mode === "plan" || mode === "dontAsk";

export function deniesWebSearch({ tool, specifier }: Rule): boolean {
  return tool === "WebSearch" && !specifier;
}

/** The mode that comes closest to the user's own Codex settings without giving more than they do. */
export function configuredMode({ sandbox_mode: sandbox, approval_policy: approval }: Config): PermissionMode {
  if (sandbox === "danger-full-access" && approval === "never") return "bypassPermissions";
  if (sandbox === "read-only" && approval === "never") return "dontAsk";
  return sandbox && sandbox !== "read-only" && approval !== "untrusted" ? "acceptEdits" : "default";
}

/**
 * Short of bypassing permissions the sandbox stays read-only and offline, so each change comes up as a request.
 * Codex's `workspace-write` would let any command write, which `acceptEdits` does not.
 */
export function threadRights(
  mode: PermissionMode,
  denyRules: readonly string[],
  { hidesPath = true } = {},
): ThreadStartParams {
  const config = denyRules.map(parseRule).some(deniesWebSearch) ? { web_search: "disabled" } : {};
  if (isSealed(mode) && hidesPath) return { approvalPolicy: "never", config: { ...config, ...SEALED } };
  if (isSealed(mode)) return { sandbox: "read-only", approvalPolicy: "never", config };
  return { sandbox: "read-only", approvalPolicy: "on-request", approvalsReviewer: "user", config };
}

/**
 * Given to the thread, full access would make Codex write the folder into the user's config.toml as trusted.
 * What one turn is given lasts, so each turn names its rights.
 */
export function turnRights(mode: PermissionMode): Pick<TurnStartParams, "sandboxPolicy" | "approvalPolicy"> {
  if (isSealed(mode)) return {};
  return mode === "bypassPermissions"
    ? { sandboxPolicy: { type: "dangerFullAccess" }, approvalPolicy: "never" }
    : { sandboxPolicy: { type: "readOnly", networkAccess: false }, approvalPolicy: "on-request" };
}
