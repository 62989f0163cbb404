import { copyFileSync, existsSync, lstatSync, mkdtempSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { dockError } from "../protocol/problem.ts";
import type { ApplyResult } from "../protocol/worktrees.ts";
import { listPaths } from "../rules/path_list.ts";
import { joinFields, runGit, splitFields, tryGit } from "./git.ts";
import type { Environment } from "./place.ts";
import { sharedRef, type Worktree } from "./worktrees.ts";

const IDENTITY = ["-c", "user.name=Agent Dock", "-c", "user.email=agent-dock@localhost"];
const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

/** A checkout seen through an index of our own, so that the user's stays as it is. */
class Checkout {
  readonly #scratch = mkdtempSync(join(tmpdir(), "agent-dock-index-"));
  readonly #index = join(this.#scratch, "index");

  constructor(readonly root: string, private readonly env: Environment) {}

  run(args: string[], input?: string): ReturnType<typeof runGit> {
    return runGit(args, { cwd: this.root, env: { ...this.env, GIT_INDEX_FILE: this.#index }, input });
  }

  async line(...args: string[]): Promise<string> {
    return (await this.run(args)).toString().trim();
  }

  /** The tree of all its files as they are now. A copy of the real index spares reading those that have not changed. */
  async wholeTree(): Promise<string> {
    const real = await runGit(["rev-parse", "--git-path", "index"], { cwd: this.root, env: this.env });
    const path = resolve(this.root, real.toString().trim());
    copyFileSync(path, this.#index);
    // Git goes by the index's own time to tell which files may have changed unseen.
    utimesSync(this.#index, new Date(), statSync(path).mtime);
    await this.run(["add", "--all"]);
    return await this.line("write-tree");
  }

  /** The tree of `base`, with these paths as they are now. */
  async treeWith(base: string, paths: string[]): Promise<string> {
    await this.run(["read-tree", base]);
    await this.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], joinFields(paths));
    return await this.line("write-tree");
  }

  async differences(from: string, to: string): Promise<string[]> {
    return splitFields(await this.run(["diff-tree", "-r", "--name-only", "-z", "--no-renames", from, to]));
  }

  commit(tree: string, parent: string, message = "Snapshot"): Promise<string> {
    return this.line(...IDENTITY, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree);
  }

  /** Changes the files from the tree that was read last to another. Git refuses if one of them has changed since. */
  async moveTo(from: string, to: string): Promise<void> {
    await this.run(["read-tree", "-m", "-u", from, to]);
  }

  [Symbol.dispose](): void {
    rmSync(this.#scratch, { recursive: true, force: true });
  }
}

/** What a worktree holds that the folder which it was made from has not had yet. Paths are from the repository's root. */
export class WorktreeChanges {
  private constructor(
    private readonly worktree: Worktree,
    private readonly env: Environment,
    private readonly checkout: Checkout,
    /** The commit that both sides last had. */
    readonly base: string,
    readonly tree: string,
    readonly paths: string[],
  ) {}

  /** @throws {DockError} If its folder has gone. */
  static async read(worktree: Worktree, env: Environment): Promise<WorktreeChanges> {
    if (!existsSync(join(worktree.path, ".git"))) throw dockError("worktreeGone", worktree.path);
    const checkout = new Checkout(worktree.path, env);
    try {
      const shared = await checkout.line("for-each-ref", "--format=%(objectname)", sharedRef(worktree));
      const base = shared || worktree.base;
      const tree = await checkout.wholeTree();
      return new WorktreeChanges(worktree, env, checkout, base, tree, await checkout.differences(base, tree));
    } catch (error) {
      checkout[Symbol.dispose]();
      throw error;
    }
  }

  /** The files and folders there that git ignores. */
  async ignored(): Promise<string[]> {
    return splitFields(
      await this.checkout.run([
        "ls-files",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--directory",
        "--no-empty-directory",
        "-z",
      ]),
    );
  }

  async patch(path: string): Promise<string> {
    return (await this.checkout.run(["--literal-pathspecs", "diff-tree", "-p", this.base, this.tree, "--", path]))
      .toString();
  }

  /** Commits all of it on the worktree's own branch, with none of the user's hooks. */
  async commit(message: string): Promise<void> {
    if (await this.checkout.line("rev-parse", "HEAD^{tree}") === this.tree) return;
    const commit = await this.checkout.commit(this.tree, "HEAD", message);
    await runGit(["reset", "--quiet", commit], { cwd: this.worktree.path, env: this.env });
  }

  /**
   * Merges it into the files of `target`, and into nothing else there. With a conflict, it changes nothing.
   * @throws {DockError} If a file there is read-only, or a conflict that was handed over is still marked.
   */
  async apply(target: string): Promise<ApplyResult> {
    const marked = (this.worktree.conflicts ?? []).filter((path) => {
      const file = join(this.worktree.path, path);
      return lstatSync(file, { throwIfNoEntry: false })?.isFile() && CONFLICT_MARKER.test(readFileSync(file, "latin1"));
    });
    if (marked.length > 0) throw dockError("worktreeStillConflicts", listPaths(marked));

    using project = await this.#checkoutOf(target);
    const { ours, theirs, merged, conflicts } = await this.#merge(project);
    if (conflicts.length > 0) return { applied: [], conflicts };
    const applied = await project.differences(ours, merged);
    // Git would replace it all the same, behind the back of Perforce and its like.
    const locked = applied.filter((path) =>
      !((lstatSync(join(project.root, path), { throwIfNoEntry: false })?.mode ?? 0o200) & 0o200)
    );
    if (locked.length > 0) throw dockError("worktreeTargetReadOnly", listPaths(locked));
    await project.moveTo(ours, merged);
    await project.run(["update-ref", sharedRef(this.worktree), theirs]);
    return { applied, conflicts };
  }

  /** Merges the other way, into the worktree, leaving git's markers there. Gives the files that conflict. */
  async markConflicts(target: string): Promise<string[]> {
    using project = await this.#checkoutOf(target);
    const { ours, merged, conflicts } = await this.#merge(project);
    if (conflicts.length === 0) return [];
    await this.checkout.moveTo(this.tree, merged);
    await this.checkout.run(["update-ref", sharedRef(this.worktree), ours]);
    return conflicts;
  }

  [Symbol.dispose](): void {
    this.checkout[Symbol.dispose]();
  }

  async #checkoutOf(folder: string): Promise<Checkout> {
    const root = await runGit(["rev-parse", "--show-toplevel"], { cwd: folder, env: this.env });
    return new Checkout(root.toString().trim(), this.env);
  }

  /** Only the paths that changed here are read in the project, which may be huge. */
  async #merge(project: Checkout): Promise<{ ours: string; theirs: string; merged: string; conflicts: string[] }> {
    const ours = await project.commit(await project.treeWith(this.base, this.paths), this.base);
    const theirs = await project.commit(this.tree, this.base);
    const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
    const { stdout, stderr } = await tryGit(args, { cwd: project.root, env: this.env });
    const [merged, ...conflicts] = splitFields(stdout);
    if (!merged) throw dockError("worktreeMergeFailed", stderr.trim().split("\n")[0]!);
    return { ours, theirs, merged, conflicts: [...new Set(conflicts.filter(Boolean))] };
  }
}
