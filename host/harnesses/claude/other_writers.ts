import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { Environment } from "../../store/place.ts";
import { claudeConfigFolder, readConfig, readConfigText } from "./config_files.ts";

/** What a running Claude Code writes about itself into `sessions/<pid>.json`. A killed one leaves the file behind. */
interface Presence {
  pid: number;
  sessionId: string;
  procStart: string;
  status: string;
}

function isAlive({ pid, procStart }: Partial<Presence>): boolean {
  if (!pid) return false;
  if (process.platform === "linux") {
    const [state, ...fields] = readConfigText(`/proc/${pid}/stat`).replace(/^[^]*\) /, "").split(" ");
    // The start time tells a process from a later one with the same id.
    return !!state && state !== "Z" && (!procStart || fields[18] === procStart);
  }
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The Claude Code processes that have this session open. */
export function sessionHolders(env: Environment, sessionId: string): { pid: number; idle: boolean }[] {
  const folder = join(claudeConfigFolder(env), "sessions");
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => readConfig<Presence>(join(folder, name)))
    .filter((presence) => presence.sessionId === sessionId && isAlive(presence))
    .map(({ pid, status }) => ({ pid: pid!, idle: status === "idle" }));
}
