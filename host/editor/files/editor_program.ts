import { readFileSync } from "node:fs";
import { dirname, normalize } from "node:path";
import { findProgram } from "../../harnesses/process/find_cli.ts";
import { dockError } from "../../protocol/problem.ts";
import type { Environment } from "../../store/place.ts";

/** Editors whose program takes the same arguments as its launcher. JetBrains names each `<product>64.exe`. */
const LAUNCHED = /(?:%~dp0|\b[a-z]:\\)[^"%\r\n]*?(?<=\\|%~dp0)(?:Code|Code - Insiders|VSCodium|Cursor|\w+64)\.exe/i;

/** The editor that a `.cmd` launcher starts. Starting that directly keeps file names away from cmd.exe. */
export function launcherTarget(path: string, text: string): string | undefined {
  const target = LAUNCHED.exec(text)?.[0].replace(/^%~dp0/i, () => `${dirname(path)}/`);
  return target && normalize(target.replaceAll("\\", "/"));
}

export function lookFor(name: string, env: Environment): string | undefined {
  try {
    return findProgram(name, { configuredPath: name, env }).path;
  } catch {
    return undefined;
  }
}

/**
 * The program that starts an editor without a shell, given its name or path.
 * @throws {DockError} If it is missing, or is a Windows script that starts no known editor.
 */
export function findEditor(name: string, env: Environment): string {
  const path = lookFor(name, env);
  if (!path) throw dockError("editorNotFound", name);
  if (!/\.(cmd|bat)$/i.test(path)) return path;
  const target = launcherTarget(path, readFileSync(path, "utf8"));
  if (!target || !lookFor(target, env)) throw dockError("editorIsScript", path);
  return target;
}
