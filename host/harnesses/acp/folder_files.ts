import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { TrustRequest } from "../../protocol/approvals.ts";
import { homeFolder } from "../../store/home_folder.ts";
import type { Place } from "../process/program.ts";

const MAX_FILES = 500;
const NAMED_FILES = 5;
/** What an agent writes into its folder by itself. */
const GENERATED = /^(node_modules|\.gitignore|bun\.lock|package-lock\.json)$/;

/** The folder and those above it, short of the user's home, which holds their own config. */
export function foldersUp({ cwd, env }: Place): string[] {
  const folders: string[] = [];
  for (let folder = cwd; folder !== homeFolder(env); folder = dirname(folder)) {
    folders.push(folder);
    if (folder === dirname(folder)) break;
  }
  return folders;
}

function filesUnder(path: string, found: string[] = [], depth = 0): string[] {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (stats?.isFile()) found.push(path);
  if (!stats?.isDirectory() || depth > 8) return found;
  for (const name of readdirSync(path).sort()) {
    if (found.length < MAX_FILES && !GENERATED.test(name)) filesUnder(join(path, name), found, depth + 1);
  }
  return found;
}

/** A file or folder of config that is not understood here. Its digest makes a change to it ask for trust anew. */
export function configEntry(path: string, cwd: string): TrustRequest["entries"] {
  const files = filesUnder(path);
  if (files.length === 0) return [];
  const digest = files.reduce((hash, file) => hash.update(file).update(readFileSync(file)), createHash("sha256"));
  const names = files.slice(0, NAMED_FILES).map((file) => relative(cwd, file));
  const command = `${names.join(", ")}${files.length > NAMED_FILES ? ", …" : ""} (${
    digest.digest("hex").slice(0, 12)
  })`;
  return [{ kind: "helper", name: relative(cwd, path), command }];
}
