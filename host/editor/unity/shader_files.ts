import { readFile } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { assetFiles } from "./asset_files.ts";

/** The project's shader files, by their paths from the root, each with the names that Unity's messages may use. */
export async function shaderFiles(root: string): Promise<Map<string, string[]>> {
  const shaders = new Map<string, string[]>();
  for (const path of await assetFiles(root, /\.(shader|shadergraph|compute|raytrace)$/i)) {
    const stem = basename(path, extname(path));
    const text = /\.shader$/i.test(path) ? await readFile(join(root, path), "utf8").catch(() => "") : undefined;
    const declared = text && /^\s*Shader\s+"([^"]*)"/im.exec(text)?.[1];
    shaders.set(path, declared ? [declared] : [stem, basename(path), `Shader Graphs/${stem}`]);
  }
  return shaders;
}
