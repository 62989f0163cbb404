import { delimiter, isAbsolute, resolve } from "node:path";
import which from "which";
import type { Environment } from "../../store/place.ts";

/** Windows spells it `Path`, and a copy of the environment no longer ignores case. */
export function pathKeyOf(env: Environment): string {
  return Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
}

export function pathFolders(env: Environment): string[] {
  return env[pathKeyOf(env)]?.split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1")).filter(Boolean) ?? [];
}

/**
 * Finds a program by its path, or by its name in these folders alone. On Windows `which` would look in the working
 * folder first, and so find a file that came with the project.
 */
export function findIn(name: string, folders: string[]): string | undefined {
  const places = isAbsolute(name) || /[\\/]/.test(name) ? [name] : folders.map((folder) => resolve(folder, name));
  for (const place of places) {
    const found = which.sync(place, { nothrow: true });
    if (found) return found;
  }
}
