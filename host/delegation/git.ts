import type { Checkout, ChildDetails } from "../protocol/children.ts";
import { runGit } from "../store/git.ts";
import type { Environment } from "../store/place.ts";

/** Runs git in one folder and gives its output. */
export type Git = (...args: string[]) => Promise<string>;

const LISTED_FILES = 200;

export function localGit(cwd: string, env: Environment): Git {
  return async (...args) => (await runGit(args, { cwd, env })).toString();
}

export const STATUS_ARGUMENTS = ["--no-optional-locks", "status", "--porcelain=v2", "--branch"];

/** Gives nothing where there is no git, no repository or no commit. */
export async function readCheckout(git: Git): Promise<Checkout | undefined> {
  return parseCheckout(await git(...STATUS_ARGUMENTS).catch(() => ""));
}

export function parseCheckout(status: string): Checkout | undefined {
  const commit = /^# branch\.oid ([0-9a-f]+)$/m.exec(status)?.[1];
  const branch = /^# branch\.head (?!\(detached\))(.+)$/m.exec(status)?.[1] ?? "";
  return commit ? { branch, commit, dirty: /^[12u?] /m.test(status) } : undefined;
}

export function splitPaths(output: string): string[] {
  return output.split("\0").filter(Boolean).map((path) => path.replace(/^\.\//, ""));
}

export function changedFiles(files: string[]): NonNullable<ChildDetails["changed"]> {
  return { files: files.toSorted().slice(0, LISTED_FILES), count: files.length };
}
