import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";

/** The files in `Assets` and `Packages` whose names match, from the root and with `/`. */
export async function assetFiles(root: string, name: RegExp): Promise<string[]> {
  async function walk(folder: string): Promise<string[]> {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    const found: string[] = [];
    for (const entry of entries) {
      // Unity imports neither of these.
      if (entry.name.startsWith(".") || entry.name.endsWith("~")) continue;
      if (entry.isDirectory()) (await walk(`${folder}/${entry.name}`)).forEach((path) => found.push(path));
      else if (name.test(entry.name)) found.push(`${folder}/${entry.name}`);
    }
    return found;
  }
  return (await Promise.all(["Assets", "Packages"].map(walk))).flat();
}

/** When a file was last written; nothing where it is missing. */
export function changedAt(path: string): Promise<number | undefined> {
  return stat(path).then(({ mtimeMs }) => mtimeMs, () => undefined);
}
