import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { write } from "./scratch.ts";

export const REQUESTED = "[ScriptCompilation] Requested script compilation because: Assets changed";
export const SUCCEEDED = "*** Tundra build success (0.31 seconds), 2 items updated, 400 evaluated";
export const FAILED = "*** Tundra build failed (0.52 seconds), 1 items updated, 400 evaluated";

export const lines = (...all: string[]) => all.map((line) => `${line}\n`).join("");

/** A failed compile as Unity logs it, each error three times. */
export function failedCompile(errors: string[], { announced = true } = {}) {
  const heading = "## Script Compilation Error for: Csc Assembly-CSharp.dll";
  return lines(...announced ? [REQUESTED] : [], ...errors, FAILED, heading, ...errors, "", ...errors);
}

/** Makes `root` a Unity project with an empty log, and returns the way to add to that. */
export function makeUnityProject(root: string) {
  write(join(root, "ProjectSettings/ProjectVersion.txt"), "m_EditorVersion: 6000.3.9f1\n");
  mkdirSync(join(root, "Assets"), { recursive: true });
  write(join(root, "Logs/Editor.log"), "");
  return (text: string) => appendFileSync(join(root, "Logs/Editor.log"), text);
}

/** A temporary folder that holds these files. */
export function folderWith(files: Record<string, string | Uint8Array> = {}) {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "agent-dock-test-")));
  for (const [name, content] of Object.entries(files)) write(join(path, name), content);
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}
