import { chmodSync, mkdirSync, readdirSync } from "node:fs";
import { posix, win32 } from "node:path";
import { dockError } from "../protocol/problem.ts";
import type { Environment } from "../store/place.ts";

/** Where each platform keeps a program's data for one user. */
export function defaultDataFolder(env: Environment, os: string): string {
  if (os === "windows") {
    return win32.join(env.LOCALAPPDATA ?? win32.join(env.USERPROFILE ?? "", "AppData/Local"), "agent-dock");
  }
  const home = env.HOME ?? "";
  if (os === "darwin") return posix.join(home, "Library/Application Support/agent-dock");
  return posix.join(env.XDG_DATA_HOME || posix.join(home, ".local/share"), "agent-dock");
}

/** Makes the folder, private to its user. One that already holds other things, such as a home folder, keeps its mode. */
export function prepareDataFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (readdirSync(folder).every((name) => name === "settings.json")) chmodSync(folder, 0o700);
  } catch (error) {
    throw dockError("cannotSave", folder, (error as Error).message);
  }
}
