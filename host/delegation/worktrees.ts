import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { ChildDetails, ChildWorktree, FileDiff } from "../protocol/children.ts";
import type { HostPlace } from "../store/place.ts";
import { changedFiles, type Git, localGit, splitPaths } from "./git.ts";

const MAX_FILE_DIFF_CHARACTERS = 200_000;

/** The git worktrees of a project's children. They live in the data folder, where no editor imports them. */
export class Worktrees {
  readonly #place: HostPlace;
  readonly #git: Git;
  /** The paths of those that this host has made. */
  readonly #own = new Set<string>();
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(place: HostPlace) {
    this.#place = place;
    this.#git = localGit(place.project, place.env);
  }

  /** `cwd` is the project's own folder within the worktree, since a project may be part of a larger repository. */
  create(childId: string): Promise<{ worktree: ChildWorktree; cwd: string }> {
    return this.#inTurn(async () => {
      const [base = "", prefix = ""] = (await this.#git("rev-parse", "HEAD", "--show-prefix")).split("\n");
      const path = join(this.#place.dataDir, "worktrees", childId);
      const branch = `agent-dock/${childId}`;
      await this.#git("worktree", "add", "--quiet", "-b", branch, path, base);
      const cwd = join(path, prefix);
      mkdirSync(cwd, { recursive: true });
      this.#own.add(path);
      return { worktree: { path, branch, base, hostPid: process.pid, state: "open" }, cwd };
    });
  }

  /** Whether its host died under it. A fork of the session, or a second host, also sees one that is still in use. */
  isAbandoned({ state, path, hostPid }: ChildWorktree): boolean {
    if (state !== "open") return false;
    if (hostPid === process.pid) return !this.#own.has(path);
    try {
      return !process.kill(hostPid, 0);
    } catch {
      return true;
    }
  }

  /** Once a child has ended: removes its worktree if nothing changed there, else lists the changes. */
  async settle(worktree: ChildWorktree): Promise<Pick<ChildDetails, "worktree" | "changed">> {
    const files = existsSync(worktree.path) ? await this.#changedPaths(worktree) : [];
    if (files.length === 0) await this.remove(worktree);
    return { worktree: { ...worktree, state: files.length ? "changed" : "removed" }, changed: changedFiles(files) };
  }

  async diff(worktree: ChildWorktree): Promise<FileDiff[]> {
    const { parsePatch } = await import("diff");
    const git = localGit(worktree.path, this.#place.env);
    const diffs: FileDiff[] = [];
    for (const path of changedFiles(await this.#changedPaths(worktree)).files) {
      const patch = await git("--literal-pathspecs", "diff", "--no-color", "--no-ext-diff", worktree.base, "--", path);
      const hunks = patch.length > MAX_FILE_DIFF_CHARACTERS ? [] : parsePatch(patch).flatMap((file) => file.hunks);
      diffs.push({
        path,
        hunks: hunks.map(({ oldStart, newStart, lines }) => ({
          oldStart,
          newStart,
          lines: lines.filter((line) => !line.startsWith("\\")),
        })),
      });
    }
    return diffs;
  }

  remove({ path, branch }: ChildWorktree): Promise<void> {
    return this.#inTurn(async () => {
      if ((await this.#git("worktree", "list", "--porcelain")).includes(`refs/heads/${branch}\n`) || existsSync(path)) {
        await this.#git("worktree", "remove", "--force", path);
      }
      if (await this.#git("branch", "--list", branch)) await this.#git("branch", "-D", branch);
    });
  }

  /** Committed or not, new files included. */
  async #changedPaths({ path, base }: ChildWorktree): Promise<string[]> {
    const git = localGit(path, this.#place.env);
    await git("add", "--all", "--intent-to-add");
    return splitPaths(await git("diff", "--name-only", "-z", "--no-renames", base));
  }

  /** Git fails, rather than waits, when two commands change a repository's worktrees at once. */
  #inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    const result = this.#lastChange.then(change);
    this.#lastChange = result.catch(() => {});
    return result;
  }
}
