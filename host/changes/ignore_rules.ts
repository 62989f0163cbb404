import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isInside, portableRelative } from "../store/project_path.ts";
import { UNITY_GENERATED } from "../store/unity_files.ts";
import type { FolderPlace } from "./repository.ts";
import { askGit } from "./user_git.ts";

const OTHER_TOOLS = [".plastic/", ".svn/", ".hg/", ".jj/", ".DS_Store"];
/** Those of Perforce and Unity Version Control, whose plain patterns read like git's. */
const OTHER_IGNORE_FILES = [".p4ignore", "p4ignore.txt", "ignore.conf"];

/** How a folder lies in the user's repository, if it is in one. */
export interface IgnoreSources {
  /** The highest folder whose `.gitignore` applies. */
  top: string;
  /** The way from there to the folder: empty, or ending in `/`. */
  prefix: string;
  /** Files of patterns that start at `top`, weakest first. */
  files: string[];
  /** What the user has committed although a pattern matches it. */
  tracked: Set<string>;
}

export async function findIgnoreSources({ folder, env }: FolderPlace, signal: AbortSignal): Promise<IgnoreSources> {
  const ask = (...args: string[]): Promise<string> => askGit({ cwd: folder, env, signal }, ...args);
  const [location, personal, tracked] = await Promise.all([
    ask("rev-parse", "--show-toplevel", "--git-path", "info/exclude", "--show-prefix"),
    ask("config", "--path", "core.excludesFile"),
    ask("ls-files", "-z", "--cached", "--ignored", "--exclude-standard"),
  ]);
  const [top, exclude = "", prefix = ""] = location.split("\n");
  const files = [
    personal || join(env.XDG_CONFIG_HOME ?? join(env.HOME ?? env.USERPROFILE ?? "", ".config"), "git", "ignore"),
  ];
  // A project that lies in an ignored folder, as under a home folder kept in git, stands by itself.
  if (!top || (prefix && await ask("check-ignore", "--no-index", "--", folder))) {
    files.push(...OTHER_IGNORE_FILES.map((name) => join(folder, name)));
    return { top: folder, prefix: "", files, tracked: new Set() };
  }
  files.push(resolve(folder, exclude));
  return { top: resolve(top), prefix, files, tracked: new Set(tracked.split("\0").filter(Boolean)) };
}

function literal(path: string): string {
  return path.replace(/[\\*?[ ]/g, "\\$&");
}

function textOf(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch {
    return "";
  }
}

/** All patterns but those of the `.gitignore` files. Each Unity root is empty or ends in `/`. */
export function excludePatterns(
  { folder, dataDir }: FolderPlace,
  sources: IgnoreSources,
  unityRoots: string[],
): string {
  const from = (path: string): string => `/${literal(sources.prefix + path)}`;
  const generated = unityRoots.flatMap((root) =>
    [...UNITY_GENERATED, "/obj/"].map((pattern) => from(root) + pattern.replace(/^\/?/, (slash) => slash ? "" : "**/"))
  );
  const ownData = isInside(folder, dataDir) ? [from(portableRelative(folder, dataDir))] : [];
  return [...sources.files.map(textOf), ...OTHER_TOOLS, ...generated, ...ownData, ""].join("\n");
}
