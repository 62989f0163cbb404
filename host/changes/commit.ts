import { existsSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { dockError } from "../protocol/problem.ts";
import { type GitOptions, joinFields, runGit, splitFields, tryGit } from "../store/git.ts";
import { ancestors, isInside, portableRelative } from "../store/project_path.ts";
import { assetOf, metaOf } from "./unity_meta.ts";
import { askGit } from "./user_git.ts";

const LONGEST_OUTPUT = 20_000;
/** With more, the whole repository is looked at, since a command line holds only so much. */
const MOST_NAMED_PATHS = 100;
const PATHS_FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

/** Files with something to commit in one repository, by their paths from its top. */
interface Pending {
  top: string;
  changed: string[];
  untracked: string[];
}

/** The option for all paths would reach the hooks too, and spoil their own patterns. */
function literally(paths: string[]): string[] {
  return paths.map((path) => `:(literal)${path}`);
}

/** By repository, a submodule before the one that holds it. */
async function pendingIn(place: GitOptions, paths: string[]): Promise<Pending[]> {
  const topOf = (path: string): string | undefined =>
    ancestors(join(place.cwd, path)).slice(1).find((folder) => existsSync(join(folder, ".git")));
  const all: Pending[] = [];
  for (const [top, group] of Map.groupBy(paths, topOf)) {
    if (!top) continue;
    const wanted = new Set(group.map((path) => portableRelative(top, join(place.cwd, path))));
    const named = wanted.size <= MOST_NAMED_PATHS ? literally([...wanted]) : [];
    const status = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uall", "--", ...named];
    const entries = splitFields(await runGit(["-c", "core.fsmonitor=false", ...status], { ...place, cwd: top }))
      .filter((entry) => wanted.has(entry.slice(3)));
    const pathsOf = (chosen: string[]): string[] => chosen.map((entry) => entry.slice(3));
    const untracked = pathsOf(entries.filter((entry) => entry.startsWith("??")));
    if (entries.length > 0) all.push({ top, changed: pathsOf(entries), untracked });
  }
  return all.sort((a, b) => b.top.length - a.top.length);
}

/** Those of the paths that differ from the last commit. */
export async function uncommitted(place: GitOptions, paths: string[]): Promise<string[]> {
  return (await pendingIn(place, paths))
    .flatMap(({ top, changed }) => changed.map((path) => portableRelative(place.cwd, join(top, path))));
}

/** Unity writes the `.meta` of a new asset and of its new folders when it next looks, which is seldom during a turn. */
function metasOf(folder: string, paths: string[]): { own: string[]; ofFolders: string[] } {
  const assets = paths.filter((path) => !assetOf(path));
  const folders = assets.flatMap((path) => ancestors(join(folder, path)).slice(1))
    .filter((each) => each !== folder && isInside(folder, each));
  return {
    own: assets.map(metaOf),
    ofFolders: [...new Set(folders)].map((each) => metaOf(portableRelative(folder, each))),
  };
}

/**
 * Commits the files as they are now through the user's git, with their hooks and signing. What else is staged stays so.
 * @throws {DockError} With git's and the hooks' output, if it fails. The index is then as it was.
 */
export async function commit(place: GitOptions, paths: string[], message: string): Promise<string[]> {
  if (!message.trim()) throw dockError("commitMessageEmpty");
  if (!await askGit(place, "rev-parse", "--git-dir")) throw dockError("notInRepository");
  const { own, ofFolders } = metasOf(place.cwd, paths);
  const newFolders = (await pendingIn(place, ofFolders.filter((path) => existsSync(join(place.cwd, path)))))
    .flatMap(({ top, untracked }) => untracked.map((path) => portableRelative(place.cwd, join(top, path))));
  const commits: string[] = [];
  for (const pending of await pendingIn(place, [...paths, ...own, ...newFolders])) {
    commits.push(await commitIn({ ...place, cwd: pending.top }, pending, message));
  }
  if (commits.length === 0) throw dockError("nothingToCommit");
  return commits;
}

async function commitIn(place: GitOptions, { changed, untracked }: Pending, message: string): Promise<string> {
  const on = (paths: string[]): GitOptions => ({ ...place, input: joinFields(literally(paths)) });
  if (untracked.length > 0) await runGit(["add", "--intent-to-add", ...PATHS_FROM_INPUT], on(untracked));
  let isCommitted = false;
  try {
    const result = await tryGit(["commit", "--only", `--message=${message}`, ...PATHS_FROM_INPUT], on(changed));
    isCommitted = result.isSuccess;
    const output = stripVTControlCharacters(`${result.stdout}${result.stderr}`).trim().slice(-LONGEST_OUTPUT);
    if (!isCommitted) throw dockError("commitFailed", output);
  } finally {
    if (!isCommitted && untracked.length > 0) {
      await tryGit(["rm", "--cached", "--quiet", "--force", ...PATHS_FROM_INPUT], {
        ...on(untracked),
        signal: undefined,
      });
    }
  }
  return await askGit(place, "rev-parse", "--short", "HEAD");
}
