import { spawn } from "node:child_process";
import { once } from "node:events";
import { parse } from "shell-quote";
import { dockError } from "../../protocol/problem.ts";
import type { HostPlace } from "../../store/place.ts";
import { resolveInProject } from "../../store/project_path.ts";
import { findEditor } from "./editor_program.ts";

/**
 * Splits the `editorCommand` setting into a program and its arguments, and only then fills in the file, so that no
 * file name can add an argument. A command without `{file}` gets the file last.
 */
export function editorArguments(command: string, values: { file: string; line: number; project: string }): string[] {
  // A backslash parts Windows folders, so nothing escapes. No variable is expanded.
  const words = parse(command, (name) => `$${name}`, { escape: "\0" }).map((word) => {
    if (typeof word === "string") return word;
    if ("pattern" in word) return word.pattern;
    throw dockError("editorCommandNeedsShell", "op" in word ? word.op : "#");
  });
  if (!/\{file\}/i.test(command)) words.push("{file}");
  return words.map((word) =>
    word.replace(/\{(file|line|project)\}/gi, (_, name) => String(values[name.toLowerCase() as keyof typeof values]))
  );
}

/** Starts the user's editor on a project file. The editor outlives the host. */
export async function openInEditor(
  { project, env }: HostPlace,
  command: string,
  { path, line = 1 }: { path: string; line?: number },
): Promise<void> {
  const { absolute } = await resolveInProject(project, path);
  if (!command.trim()) throw dockError("editorNotConfigured");
  const [name = "", ...args] = editorArguments(command, { file: absolute, line: Math.max(1, line), project });
  // A host that VS Code started inherits this, with which VS Code and Cursor would run the file instead of opening it.
  const { ELECTRON_RUN_AS_NODE: _, ...editorEnv } = env;
  const editor = spawn(findEditor(name, env), args, { cwd: project, env: editorEnv, detached: true, stdio: "ignore" });
  await once(editor, "spawn");
  editor.unref();
}
