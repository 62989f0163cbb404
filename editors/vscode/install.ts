import { execFile } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import process from "node:process";
import { promisify } from "node:util";
import { launcherUnder, nodeProgram } from "./programs.ts";

const TARBALL = "agent-dock.tgz";
// By the file, never by the package's name, which on a registry may be someone else's.
const ARGUMENTS = `install ./${TARBALL} --ignore-scripts --include=optional --no-audit --no-fund --loglevel=error`;
const DAY_MS = 86_400_000;

/** Clears what earlier versions of the extension installed, but for the latest, which another window may be running. */
async function clearOthers(folder: string): Promise<void> {
  const others = readdirSync(dirname(folder)).map((name) => join(dirname(folder), name))
    .filter((path) => path !== folder).map((path) => ({ path, at: statSync(path).mtimeMs }))
    .sort((one, other) => other.at - one.at);
  for (const { path, at } of others.slice(1)) {
    if (Date.now() - at > DAY_MS) await rm(path, { recursive: true, force: true });
  }
}

/** Installs the package that the extension carries into `folder`, whole or not at all. */
export async function install(extensionFolder: string, folder: string, signal: AbortSignal): Promise<void> {
  if (existsSync(launcherUnder(folder))) return;
  nodeProgram("node");
  const npm = nodeProgram("npm");
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}-`);
  try {
    await copyFile(join(extensionFolder, TARBALL), join(draft, TARBALL));
    await writeFile(join(draft, "package.json"), "{}");
    const shell = process.platform === "win32";
    const options = { cwd: draft, shell, signal, windowsHide: true };
    await promisify(execFile)(shell ? `"${npm}"` : npm, ARGUMENTS.split(" "), options);
    // Another window may have been quicker.
    if (existsSync(launcherUnder(folder))) return;
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true, maxRetries: 5 });
  }
  await clearOthers(folder).catch(() => {/* Windows does not remove a program that runs. */});
}
