import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { homeFolder } from "../../store/home_folder.ts";
import type { Environment } from "../../store/place.ts";

export function claudeConfigFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeFolder(env), ".claude");
}

/** A folder, then each one above it. */
export function selfAndAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...selfAndAncestors(dirname(folder))];
}

/** The text of one of Claude Code's files; empty where it cannot be read, since Claude Code then cannot either. */
export function readConfigText(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return "";
  }
}

/** As much of one of Claude Code's JSON files as can be made out. */
export function readConfig<Shape>(path: string): Partial<Shape> {
  return parse(readConfigText(path)) ?? {};
}
