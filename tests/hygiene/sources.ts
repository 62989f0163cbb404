import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/scratch.ts";

export interface Source {
  /** From the repository's root, with `/`. */
  path: string;
  text: string;
}

export function sources(folder: string, extension: string): Source[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(extension))
    .map((name) => ({
      path: `${folder}/${name.replaceAll("\\", "/")}`,
      text: readFileSync(join(ROOT, folder, name), "utf8"),
    }));
}

/** Walks a TypeScript file's syntax tree. */
export function visit({ path, text }: Source, visitor: Deno.lint.LintVisitor) {
  Deno.lint.runPlugin({ name: "hygiene", rules: { visit: { create: () => visitor } } }, path, text);
}
