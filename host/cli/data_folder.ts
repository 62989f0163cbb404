import { posix, win32 } from "node:path";
import type { Environment } from "../host.ts";

/** Where each platform keeps a program's data for one user. */
export function defaultDataFolder(env: Environment, os: string): string {
  if (os === "windows") {
    return win32.join(env.LOCALAPPDATA ?? win32.join(env.USERPROFILE ?? "", "AppData/Local"), "agent-dock");
  }
  const home = env.HOME ?? "";
  if (os === "darwin") return posix.join(home, "Library/Application Support/agent-dock");
  return posix.join(env.XDG_DATA_HOME || posix.join(home, ".local/share"), "agent-dock");
}
