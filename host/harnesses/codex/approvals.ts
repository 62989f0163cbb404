import { mkdir } from "node:fs/promises";
import { dirname, posix } from "node:path";
import type { ClientApp } from "@agentclientprotocol/sdk";
import { type Attempt, permits } from "../permission_gate.ts";
import { runRemote } from "../process/remote_commands.ts";
import { quote } from "../process/ssh.ts";
import type { AgentOptions, Place } from "../task_harness.ts";
import { editOf, innerCommand } from "./items.ts";
import type { ApprovalParams, ElicitationParams, FileChange } from "./protocol.ts";

const movedTo = (kind: FileChange["kind"]): string | null => kind.type === "update" ? kind.move_path : null;

function editAttempt(changes: FileChange[], { grantRoot, reason }: ApprovalParams): Attempt {
  const calls = changes.map(editOf);
  const edits = changes.flatMap(({ path, kind }) => [path, movedTo(kind) ?? path]);
  const files = Object.fromEntries(changes.map(({ path, kind, diff }) => [`${kind.type} ${path}`, diff]));
  const [only] = calls.length === 1 && !grantRoot ? calls : [];
  return {
    tool: only?.name ?? "ApplyPatch",
    input: only?.input ?? { ...files, ...grantRoot && { grantRoot } },
    reason: reason ?? undefined,
    edits: grantRoot ? undefined : edits,
  };
}

/** An accepted patch may write its files, but the sandbox still keeps it from making the folders for new ones. */
async function makeFolders({ remote, env }: Place, changes: FileChange[], signal: AbortSignal): Promise<void> {
  const files = changes.flatMap(({ path, kind }) => kind.type === "add" ? path : movedTo(kind) ?? []);
  if (files.length === 0) return;
  if (remote) await runRemote(remote, env, `mkdir -p -- ${files.map(posix.dirname).map(quote).join(" ")}`, signal);
  else for (const file of files) await mkdir(dirname(file), { recursive: true });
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
  on("item/fileChange/requestApproval", async (params: ApprovalParams) => {
    const changes = patches.get(params.itemId) ?? [];
    const decision = await decide(editAttempt(changes, params));
    // If this fails, so does the patch, and Codex tells the model why.
    if (decision === "accept") await makeFolders(options.place, changes, signal).catch(() => {});
    return { decision };
  });
  on("mcpServer/elicitation/request", async ({ serverName, message, _meta }: ElicitationParams) => {
    // Anything else is a form, which a child has nobody to fill in.
    if (_meta?.codex_approval_kind !== "mcp_tool_call") return { action: "decline" };
    const attempt = { tool: `mcp__${serverName}`, input: _meta.tool_params ?? {}, reason: message };
    return { action: await decide(attempt), content: {} };
  });
  // A wider sandbox is never granted; Codex then asks for each command.
  on("item/permissions/requestApproval", () => ({ permissions: {}, scope: "turn" }));
}
