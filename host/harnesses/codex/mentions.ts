import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { LIMITS } from "../../protocol/limits.ts";
import { mentionsIn } from "../../rules/mentions.ts";

/** A larger file is left for the model to read in parts. */
const MOST_BYTES = 128 * 1024;

async function quoteFile(folder: string, path: string): Promise<string | undefined> {
  const file = await realpath(resolve(folder, path));
  const inside = relative(await realpath(folder), file);
  const info = await stat(file);
  if (isAbsolute(inside) || inside.split(sep)[0] === ".." || !info.isFile() || info.size > MOST_BYTES) return undefined;
  const text = new TextDecoder().decode(await readFile(file));
  return text.includes("\0") ? undefined : `The user mentions the file ${JSON.stringify(path)}. It holds:\n${text}`;
}

/** The project's text files that a typed prompt names as `@path`, which Codex would only see the names of. */
export async function mentionedFiles(folder: string, typed: string): Promise<string[]> {
  const files = new Set<string>();
  for (const readings of mentionsIn(typed)) {
    // What names no readable file is just a word.
    const found = await Promise.all(readings.map((path) => quoteFile(folder, path).catch(() => undefined)));
    const file = found.find(Boolean);
    if (file && files.add(file).size >= LIMITS.attachments) break;
  }
  return [...files];
}
