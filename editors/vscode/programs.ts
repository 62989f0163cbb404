import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { workspace } from "vscode";
import which from "which";
import { notices, Refusal } from "./notices.ts";

const LAUNCHER = "bin/agent-dock.js";

/** A path from the user's settings, as it may have been pasted: in quotes, or starting with `~`. */
export function pathSetting(name: "path" | "dataFolder"): string {
  const written = String(workspace.getConfiguration("agentDock").get(name) ?? "");
  return written.trim().replace(/^"(.*)"$/, "$1").replace(/^~(?=$|[\\/])/, homedir);
}

/** @throws {Refusal} If it is not on PATH. */
export function nodeProgram(name: "node" | "npm"): string {
  const found = which.sync(name, { nothrow: true });
  if (!found) throw new Refusal(notices.needsNode(name));
  return found;
}

export const launcherUnder = (folder: string): string => join(folder, "node_modules/agent-dock", LAUNCHER);

/** What to run for a package's folder, for a link, or for the `.cmd` that npm writes on Windows, which needs a shell. */
function programAt(path: string | null): string | undefined {
  if (!path || !existsSync(path)) return undefined;
  const candidates = statSync(path).isDirectory()
    ? [join(path, LAUNCHER)]
    : /\.cmd$/i.test(path)
    ? [launcherUnder(dirname(path)), launcherUnder(join(path, "../../.."))]
    : [realpathSync(path)];
  return candidates.find((each) => existsSync(each));
}

/**
 * The copies of `agent-dock` to try, in order.
 * @throws {Refusal} If the setting names none.
 */
export function findPrograms(project: string, installFolder: string): string[] {
  const onPath = (name: string): string | null => which.sync(name, { nothrow: true });
  const setting = pathSetting("path");
  if (!setting) {
    return [launcherUnder(project), onPath("agent-dock"), launcherUnder(installFolder)]
      .flatMap((path) => programAt(path) ?? []);
  }
  const program = programAt(isAbsolute(setting) ? setting : onPath(setting));
  if (!program) throw new Refusal(notices.badPath(setting));
  return [program];
}
