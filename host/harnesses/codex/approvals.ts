import type { ClientApp } from "@agentclientprotocol/sdk";
import type { PermissionMode } from "../../protocol/models.ts";
import type { AgentOptions } from "../harness.ts";
import { type Attempt, permits } from "../permission_gate.ts";
import { editOf, innerCommand } from "./items.ts";
import type { ApprovalParams, ElicitationParams, FileChange } from "./protocol.ts";

/**
 * Short of bypassing permissions the sandbox stays read-only and offline, so each change comes up as a request.
 * Codex's `workspaceWrite` would let any command write, which `acceptEdits` does not.
 */
export function turnRights(mode: PermissionMode): object {
  const bypass = mode === "bypassPermissions";
  return {
    sandboxPolicy: bypass ? { type: "dangerFullAccess" } : { type: "readOnly", networkAccess: false },
    approvalPolicy: bypass || mode === "plan" || mode === "dontAsk" ? "never" : "on-request",
    approvalsReviewer: "user",
  };
}

function editAttempt(changes: FileChange[], { grantRoot, reason }: ApprovalParams): Attempt {
  const calls = changes.map(editOf);
  const edits = changes.flatMap(({ path, kind }) =>
    "move_path" in kind && kind.move_path ? [path, kind.move_path] : path
  );
  const files = Object.fromEntries(changes.map(({ path, kind, diff }) => [`${kind.type} ${path}`, diff]));
  const [only] = calls.length === 1 && !grantRoot ? calls : [];
  return {
    tool: only?.name ?? "ApplyPatch",
    input: only?.input ?? { ...files, ...grantRoot && { grantRoot } },
    reason: reason ?? undefined,
    edits: grantRoot ? undefined : edits,
  };
}

/** Answers Codex's requests for approval. `patches` holds the changes that it has announced, by item id. */
export function answerApprovals(
  app: ClientApp,
  options: AgentOptions,
  patches: ReadonlyMap<string, FileChange[]>,
  signal: AbortSignal,
): void {
  const decide = async (attempt: Attempt): Promise<string> =>
    await permits(options, attempt, signal) ? "accept" : "decline";
  const on = <Params>(method: string, answer: (params: Params) => object): unknown =>
    app.onRequest(method, (params: unknown) => params as Params, ({ params }) => answer(params));

  on("item/commandExecution/requestApproval", async ({ command, cwd, reason }: ApprovalParams) => {
    const input = { command: innerCommand(command ?? ""), cwd };
    return { decision: await decide({ tool: "Bash", input, reason: reason ?? undefined }) };
  });
  on("item/fileChange/requestApproval", async (params: ApprovalParams) => ({
    decision: await decide(editAttempt(patches.get(params.itemId) ?? [], params)),
  }));
  on("mcpServer/elicitation/request", async ({ serverName, message, _meta }: ElicitationParams) => {
    // Anything else is a form, which a child has nobody to fill in.
    if (_meta?.codex_approval_kind !== "mcp_tool_call") return { action: "decline" };
    const attempt = { tool: `mcp__${serverName}`, input: _meta.tool_params ?? {}, reason: message };
    return { action: await decide(attempt), content: {} };
  });
  // A wider sandbox is never granted; Codex then asks for each command.
  on("item/permissions/requestApproval", () => ({ permissions: {}, scope: "turn" }));
}
