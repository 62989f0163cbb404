import { existsSync, lstatSync, realpathSync } from "node:fs";
import path from "node:path";
import type { Answer, PermissionRequest } from "../protocol/approvals.ts";
import type { PermissionMode } from "../protocol/models.ts";
import type { AskOptions, OpenOptions } from "./harness.ts";
import type { Place } from "./process/program.ts";
import { runRemote } from "./process/remote_commands.ts";
import { quote } from "./process/ssh.ts";

/** What an agent wants to do, on a harness that leaves the permission mode to the host. */
export interface Attempt
  extends Pick<PermissionRequest, "tool" | "input" | "reason" | "takesNoReason" | "savedIn" | "keptByAgent"> {
  alwaysAllows?: string[];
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

/** Decides as the permission mode would, asking a person where that mode does. */
export async function decide(
  { permissionMode, place, ask }: { permissionMode: PermissionMode } & Pick<OpenOptions, "place" | "ask">,
  { edits, alwaysAllows = [], ...request }: Attempt,
  options: AskOptions & { signal: AbortSignal },
): Promise<Answer> {
  if (permissionMode === "bypassPermissions") return { decision: "allow" };
  if (permissionMode === "plan" || permissionMode === "dontAsk") return { decision: "deny" };
  const isOrdinaryEdit = permissionMode !== "default" && edits && await areOrdinaryFiles(place, edits, options.signal);
  if (isOrdinaryEdit) return { decision: "allow" };
  if (options.signal.aborted) return { decision: "deny" };
  return await ask({ kind: "permission", alwaysAllows, ...request }, options);
}
