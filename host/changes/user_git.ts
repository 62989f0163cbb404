import { type GitOptions, tryGit } from "../store/git.ts";

/** Asks the user's repository something, without writing to it or running its programs. Empty where that fails. */
export async function askGit(place: GitOptions, ...args: string[]): Promise<string> {
  const { isSuccess, stdout } = await tryGit(["-c", "core.fsmonitor=false", "--no-optional-locks", ...args], place);
  return isSuccess ? stdout.toString().replace(/\n$/, "") : "";
}

/** The branch, else the commit that is checked out; nothing outside a repository. */
export async function readBranch(place: GitOptions): Promise<string | undefined> {
  return await askGit(place, "symbolic-ref", "--quiet", "--short", "HEAD") ||
    await askGit(place, "rev-parse", "--short", "HEAD") || undefined;
}
