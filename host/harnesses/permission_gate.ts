import { existsSync, lstatSync, realpathSync } from "node:fs";
import path from "node:path";
import type { PermissionRequest } from "../protocol/approvals.ts";
import type { AgentOptions, Place } from "./harness.ts";
import { runRemote } from "./process/remote_commands.ts";
import { quote } from "./process/ssh.ts";

/** What Codex or Gemini CLI wants to do. */
export interface Attempt extends Pick<PermissionRequest, "tool" | "input" | "reason"> {
  /** Every file that it would change, if changing files is all that it does. */
  edits?: string[];
}

/** Names that hold settings or code that other programs run: an edit there is more than an edit. */
const PROTECTED =
  /^\.(git|gitconfig|gitmodules|claude|claude\.json|codex|gemini|agents|agent-dock|vscode|idea|husky|mcp\.json|(ba|z)shrc|(bash_|z)?profile)$/i;

function localRealPath(file: string): string {
  const isThere = existsSync(file) || lstatSync(file, { throwIfNoEntry: false });
  return isThere ? realpathSync(file) : path.join(localRealPath(path.dirname(file)), path.basename(file));
}

async function realPaths({ remote, env, cwd }: Place, files: string[], signal: AbortSignal): Promise<string[]> {
  if (!remote) return files.map((file) => localRealPath(path.resolve(cwd, file)));
  const paths = await runRemote(remote, env, `realpath -mz -- ${files.map(quote).join(" ")}`, signal);
  return paths.split("\0").slice(0, -1);
}

async function areOrdinaryFiles(place: Place, files: string[], signal: AbortSignal): Promise<boolean> {
  // Where a path cannot be followed, a person decides.
  const [folder, ...real] = await realPaths(place, [".", ...files], signal).catch(() => []);
  if (!folder || real.length === 0) return false;
  const { relative, isAbsolute, sep } = place.remote ? path.posix : path;
  return real.map((file) => relative(folder, file)).every((file) =>
    !isAbsolute(file) && file.split(sep).every((name) => name !== ".." && !PROTECTED.test(name))
  );
}

/** Decides as the parent's permission mode would, asking a person where that mode does. */
export async function permits(
  { permissionMode, place, ask }: Pick<AgentOptions, "permissionMode" | "place" | "ask">,
  { edits, ...request }: Attempt,
  signal: AbortSignal,
): Promise<boolean> {
  if (permissionMode === "bypassPermissions") return true;
  if (permissionMode === "plan" || permissionMode === "dontAsk") return false;
  if (permissionMode !== "default" && edits && await areOrdinaryFiles(place, edits, signal)) return true;
  if (signal.aborted) return false;
  return (await ask({ kind: "permission", alwaysAllows: [], ...request }, signal)).decision === "allow";
}
