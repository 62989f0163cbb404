import { execFile } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./scratch.ts";

export const run = promisify(execFile);

/** Copies the checkout's sources as they stand, so that building them disturbs no other test. */
export async function copySources(folder: string) {
  const { stdout } = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: ROOT });
  for (const file of stdout.split("\0").filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
}

/** Runs `npm pack` on a copy of the sources, and returns the path of the tarball, which is put in `folder`. */
export async function pack(folder: string) {
  const sources = join(folder, "sources");
  await copySources(sources);
  symlinkSync(join(ROOT, "node_modules"), join(sources, "node_modules"));
  const { stdout } = await run("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: sources });
  return join(folder, stdout.trim().split("\n").at(-1)!);
}
