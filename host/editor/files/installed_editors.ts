import { execFile } from "node:child_process";
import { globSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod/mini";
import type { InstalledEditor } from "../../protocol/editor.ts";
import type { Environment } from "../../store/place.ts";
import { findEditor, lookFor } from "./editor_program.ts";

type System = "windows" | "darwin" | "linux";

interface KnownEditor extends Record<System, string[]> {
  name: string;
  /** Its name on PATH. */
  program: string;
  args: string;
}

const VSWHERE_MS = 10_000;
const inApplications = (path: string): string[] => [`HOME:Applications/${path}`, `:Applications/${path}`];
const inPrograms = (path: string): string[] => [`LocalAppData:Programs/${path}`, `ProgramFiles:${path}`];

/** A place is a variable that names a folder, or none for the root, then a pattern. Those that outlast updates lead. */
const EDITORS: KnownEditor[] = [{
  name: "VS Code",
  program: "code",
  args: "--goto {file}:{line}",
  windows: inPrograms("Microsoft VS Code/Code.exe"),
  darwin: inApplications("Visual Studio Code.app/Contents/Resources/app/bin/code"),
  linux: [":usr/share/code/bin/code", ":snap/bin/code", ":var/lib/flatpak/exports/bin/com.visualstudio.code"],
}, {
  name: "Rider",
  program: "rider",
  args: "--line {line} {file}",
  windows: [
    "LocalAppData:JetBrains/Toolbox/scripts/[Rr]ider.cmd",
    "LocalAppData:Programs/*Rider*/bin/rider64.exe",
    "ProgramFiles:JetBrains/*Rider*/bin/rider64.exe",
  ],
  darwin: [
    "HOME:Library/Application Support/JetBrains/Toolbox/scripts/rider",
    ...inApplications("Rider*.app/Contents/MacOS/rider"),
  ],
  linux: [
    "HOME:.local/share/JetBrains/Toolbox/scripts/rider",
    "HOME:.local/share/JetBrains/Toolbox/apps/rider/bin/rider{,.sh}",
    ":snap/bin/rider",
    ":opt/*[Rr]ider*/bin/rider{,.sh}",
  ],
}, {
  name: "Cursor",
  program: "cursor",
  args: "--goto {file}:{line}",
  windows: inPrograms("[Cc]ursor/Cursor.exe"),
  darwin: inApplications("Cursor.app/Contents/Resources/app/bin/cursor"),
  linux: [":usr/share/cursor/bin/cursor", "HOME:Applications/[Cc]ursor*.AppImage"],
}];

/** Windows does not mind the case of a variable's name. */
function variable(env: Environment, name: string): string | undefined {
  return Object.entries(env).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

/** The files at a place, the highest version first. */
function filesAt(place: string, env: Environment): string[] {
  const [name, pattern] = place.split(":") as [string, string];
  const cwd = name ? variable(env, name) : "/";
  if (!cwd) return [];
  const { compare } = new Intl.Collator("en", { numeric: true });
  return globSync(pattern, { cwd }).sort(compare).reverse().map((path) => join(cwd, path));
}

function canStart(program: string, env: Environment): boolean {
  try {
    return Boolean(findEditor(program, env));
  } catch {
    return false;
  }
}

/** A path as one word of the `editorCommand` setting. */
function quoted(path: string): string {
  return `"${path.replace(/["$]/g, `"'$&'"`)}"`;
}

/** Each Visual Studio that its installer knows, the newest first. */
async function visualStudios(env: Environment): Promise<InstalledEditor[]> {
  const [vswhere] = filesAt("ProgramFiles(x86):Microsoft Visual Studio/Installer/vswhere.exe", env);
  if (!vswhere) return [];
  const args = ["-prerelease", "-sort", "-format", "json", "-utf8"];
  const { stdout } = await promisify(execFile)(vswhere, args, { env, timeout: VSWHERE_MS, windowsHide: true });
  return z.array(z.object({ displayName: z.string(), productPath: z.string() })).parse(JSON.parse(stdout))
    // `/Edit` uses the window that is open. No switch of that one takes a line.
    .map(({ displayName, productPath }) => ({ name: displayName, command: `${quoted(productPath)} /Edit {file}` }));
}

/** The editors on PATH and where their installers put them. */
export async function installedEditors(env: Environment, os: string = Deno.build.os): Promise<InstalledEditor[]> {
  const system = os === "windows" || os === "darwin" ? os : "linux";
  const found = EDITORS.flatMap(({ name, program, args, [system]: places }) => {
    const path = [lookFor(program, env), ...places.flatMap((place) => filesAt(place, env))]
      .find((each) => each && canStart(each, env));
    return path ? [{ name, command: `${quoted(path)} ${args}` }] : [];
  });
  // A broken installer must not hide the other editors.
  return [...found, ...await visualStudios(env).catch(() => [])];
}
