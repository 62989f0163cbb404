import { mkdir } from "node:fs/promises";
import { dirname, posix, sep } from "node:path";
import type { Answer } from "../../protocol/approvals.ts";
import type { PermissionMode } from "../../protocol/models.ts";
import { elicit } from "../elicitation.ts";
import type { AskOptions, OpenOptions } from "../harness.ts";
import { type Attempt, decide } from "../permission_gate.ts";
import type { Place } from "../process/program.ts";
import { runRemote } from "../process/remote_commands.ts";
import { quote } from "../process/ssh.ts";
import type { AppServer } from "./app_server.ts";
import type {
  CommandExecutionApprovalDecision,
  FileChangeRequestApprovalParams,
  FileUpdateChange,
} from "./generated.ts";
import { editOf, innerCommand, questionItem, toQuestion } from "./items.ts";
import type { Answerers } from "./methods.ts";
import { writeNote } from "./notes.ts";
import { ruleOf, rulesPath } from "./rule_file.ts";
import type { ThreadView } from "./thread_view.ts";

/** The thread that asks. Its signal aborts when its turn ends or is stopped. */
export interface Asker extends AskOptions {
  view?: ThreadView;
  signal: AbortSignal;
}

export interface Desk extends Pick<OpenOptions, "place" | "ask" | "role"> {
  server: AppServer;
  /** What "Always" has granted until Codex ends, which Codex does not tell. */
  grants: Set<string>;
  permissionMode(): PermissionMode;
  askerOf(threadId: string): Asker;
}

interface ToolCallMeta {
  codex_approval_kind?: string;
  tool_params?: Record<string, unknown>;
  persist?: string | string[];
}

const movedTo = (kind: FileUpdateChange["kind"]): string | null => kind.type === "update" ? kind.move_path : null;

function editAttempt(
  { cwd, remote }: Place,
  changes: FileUpdateChange[],
  { grantRoot, reason }: FileChangeRequestApprovalParams,
): Attempt {
  const short = (path: string): string => !remote && path.startsWith(cwd + sep) ? path.slice(cwd.length + 1) : path;
  const calls = changes.map(editOf);
  const edits = changes.flatMap(({ path, kind }) => [path, movedTo(kind) ?? path]);
  const files = Object.fromEntries(changes.map(({ path, kind, diff }) => [`${kind.type} ${short(path)}`, diff]));
  const [only] = calls.length === 1 && !grantRoot ? calls : [];
  return {
    tool: only?.name ?? "ApplyPatch",
    input: only?.input ?? { ...files, ...grantRoot && { grantRoot } },
    reason: reason ?? undefined,
    edits: grantRoot ? undefined : edits,
    alwaysAllows: grantRoot ? [] : [...new Set(edits)].map((path) => `Edit(${short(path)})`),
  };
}

/** An accepted patch may write its files, but the sandbox still keeps it from making the folders for new ones. */
async function makeFolders({ remote, env }: Place, changes: FileUpdateChange[], signal: AbortSignal): Promise<void> {
  const files = changes.flatMap(({ path, kind }) => kind.type === "add" ? path : movedTo(kind) ?? []);
  if (files.length === 0) return;
  if (remote) await runRemote(remote, env, `mkdir -p -- ${files.map(posix.dirname).map(quote).join(" ")}`, signal);
  else for (const file of files) await mkdir(dirname(file), { recursive: true });
}

/** Codex's own "don't ask again" for a command, and what it grants. The lasting one is a line in the user's rules. */
function alwaysFor(place: Place, command: string, offered: CommandExecutionApprovalDecision[]) {
  if (offered.includes("acceptForSession")) {
    return { decision: "acceptForSession" as const, grants: `Bash(${command})` };
  }
  for (const decision of offered) {
    if (typeof decision !== "object" || !("acceptWithExecpolicyAmendment" in decision)) continue;
    const grants = ruleOf(decision.acceptWithExecpolicyAmendment.execpolicy_amendment);
    return { decision, grants, savedIn: { [grants]: rulesPath(place) } };
  }
}

/** Answers Codex's requests for approval, and its questions. */
export function answerers(desk: Desk): Answerers {
  const { server, place, ask } = desk;

  async function put(
    { threadId, itemId = "-" }: { threadId: string; itemId?: string },
    attempt: Attempt,
  ): Promise<"accept" | "always" | "decline" | "cancel"> {
    const { view, delegate, signal } = desk.askerOf(threadId);
    // Codex takes no input from a client for a subagent.
    const asked = { ...attempt, ...delegate && { takesNoReason: true as const } };
    const answer = await decide({ permissionMode: desk.permissionMode(), place, ask }, asked, { delegate, signal });
    if (signal.aborted) return "cancel";
    if (answer.decision === "allow") {
      const granted = answer.always && attempt.alwaysAllows || [];
      if (!attempt.savedIn) granted.forEach((rule) => desk.grants.add(rule));
      return granted.length > 0 ? "always" : "accept";
    }
    const reason = answer.decision === "deny" && !delegate && answer.reason?.trim();
    if (reason) {
      view?.denials.set(itemId, reason);
      // The call is refused even if the reason cannot follow.
      await writeNote(server, threadId, { kind: "denial", id: itemId, text: reason }).catch(() => {});
    }
    return "decline";
  }

  return {
    async "item/commandExecution/requestApproval"(params) {
      const command = innerCommand(params.command ?? "");
      const always = alwaysFor(place, command, params.availableDecisions ?? []);
      const verdict = await put(params, {
        tool: "Bash",
        input: { command, ...params.cwd !== place.cwd && { cwd: params.cwd } },
        reason: params.reason ?? undefined,
        alwaysAllows: always && [always.grants],
        ...always?.savedIn && { savedIn: always.savedIn },
      });
      return { decision: verdict === "always" ? always!.decision : verdict };
    },

    async "item/fileChange/requestApproval"(params) {
      const { view, signal } = desk.askerOf(params.threadId);
      const changes = view?.patches.get(params.itemId) ?? [];
      const verdict = await put(params, editAttempt(place, changes, params));
      // If this fails, so does the patch, and Codex tells the model why.
      if (verdict === "accept" || verdict === "always") await makeFolders(place, changes, signal).catch(() => {});
      return { decision: verdict === "always" ? "acceptForSession" : verdict };
    },

    async "mcpServer/elicitation/request"(params) {
      const meta: ToolCallMeta = Object(params._meta);
      if (!("message" in params)) return { action: "decline", content: null, _meta: null };
      if (meta.codex_approval_kind !== "mcp_tool_call") {
        const { view: _, ...options } = desk.askerOf(params.threadId);
        // A child has nobody to fill in a form.
        const result = desk.role === "child" ? undefined : await elicit(params, (card) => ask(card, options));
        return { action: result?.action ?? "decline", content: result?.content ?? null, _meta: null };
      }
      const call = desk.askerOf(params.threadId).view?.items.all.findLast((item) =>
        item.kind === "tool" && !item.result && item.name.startsWith(`mcp__${params.serverName}__`) &&
        params.message.includes(`"${item.name.slice(`mcp__${params.serverName}__`.length)}"`)
      );
      const tool = call?.kind === "tool" ? call.name : `mcp__${params.serverName}`;
      const verdict = await put({ threadId: params.threadId, itemId: call?.id }, {
        tool,
        input: meta.tool_params ?? {},
        reason: params.message,
        // Its other way to persist would write config.toml.
        alwaysAllows: [meta.persist].flat().includes("session") ? [tool] : [],
      });
      if (verdict === "always") return { action: "accept", content: {}, _meta: { persist: "session" } };
      return { action: verdict, content: {}, _meta: null };
    },

    async "item/tool/requestUserInput"({ threadId, itemId, questions }) {
      const { view, ...options } = desk.askerOf(threadId);
      view?.items.put(questionItem(itemId, questions));
      const answer: Answer = desk.role === "child"
        ? { decision: "deny" }
        : await ask({ kind: "question", questions: questions.map(toQuestion) }, options);
      const given = answer.decision === "reply" ? answer.answers : {};
      const answers = Object.fromEntries(
        questions.flatMap(({ id, question }) => given[question] ? [[id, { answers: [given[question]] }]] : []),
      );
      if (!options.signal.aborted) view?.items.put(questionItem(itemId, questions, answers));
      return { answers };
    },

    // A wider sandbox is never granted; Codex then asks for each command.
    "item/permissions/requestApproval": () => Promise.resolve({ permissions: {}, scope: "turn" }),
  };
}
