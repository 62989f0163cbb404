import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import { dockError } from "../protocol/problem.ts";
import { runGit, tryGit } from "./git.ts";
import type { HostPlace } from "./place.ts";
import type { RecordStore } from "./record_store.ts";
import type { Stored } from "./records.ts";

export type Worktree = Stored<"worktree">;

const BRANCH_PREFIX = "agent-dock/";

/** The last state of a worktree that its project has had. A ref keeps git from clearing that away. */
export const sharedRef = ({ id }: Worktree): string => `refs/agent-dock/shared/${id}`;

/** The git worktrees that were made for a project. They live in the data folder, where no editor imports them. */
export class Worktrees {
  /** Git fails, rather than waits, when two commands change a repository's worktrees at once. */
  readonly oneAtATime = pLimit(1);
  readonly #place: HostPlace;
  readonly #records: RecordStore;

  constructor(place: HostPlace, records: RecordStore) {
    this.#place = place;
    this.#records = records;
  }

  /**
   * Makes one from the last commit of the folder `from`. A failure leaves no folder and no branch.
   * @throws {DockError} If there is no commit, or git or one of its hooks fails.
   */
  create(wanted: Pick<Worktree, "id" | "from" | "sessionId" | "childName">): Promise<Worktree> {
    return this.oneAtATime(async () => {
      const { project, env } = this.#place;
      const options = { cwd: wanted.from, env };
      const head = await tryGit(["rev-parse", "HEAD", "--show-prefix"], options);
      if (!head.isSuccess) throw dockError("worktreeNeedsCommit");
      const [base = "", prefix = ""] = head.stdout.toString().split("\n");
      const path = join(this.#home(), wanted.id);
      // A project may be a part of a larger repository.
      const worktree = { ...wanted, path, folder: resolve(path, prefix), branch: BRANCH_PREFIX + wanted.id, base };
      // Noted first, so that a host that is killed half way strands nothing.
      this.#records.put("worktree", project, worktree.id, worktree);
      const added = await tryGit(["worktree", "add", "--quiet", "-b", worktree.branch, path, base], options);
      if (!added.isSuccess) {
        await this.#remove(worktree);
        throw dockError("worktreeNotMade", added.stderr.trim());
      }
      mkdirSync(worktree.folder, { recursive: true });
      return worktree;
    });
  }

  /** All that are left, the oldest first. Those from before there were records are known to git alone. */
  async all(): Promise<Worktree[]> {
    const { project, env } = this.#place;
    const noted = this.#records.list("worktree", project);
    const listing = await tryGit(["worktree", "list", "--porcelain"], { cwd: project, env }).catch(() => undefined);
    const listed = [
      ...(listing?.stdout.toString() ?? "").matchAll(/^worktree (.+)\nHEAD (\w+)\nbranch refs\/heads\/(.+)$/gm),
    ];
    const home = this.#home();
    const unnoted = listed.map(([, path, head, branch]) => ({ path: resolve(path!), head: head!, branch: branch! }))
      .filter(({ path }) => dirname(path) === home && basename(path).startsWith("child-"))
      .filter(({ path }) => !noted.some(({ id }) => id === basename(path)));
    return [
      ...await Promise.all(unnoted.map(async ({ path, head, branch }) => {
        const base = (await tryGit(["merge-base", "HEAD", head], { cwd: project, env })).stdout.toString().trim() ||
          head;
        return { id: basename(path), from: project, path, folder: path, branch, base, childName: basename(path) };
      })),
      ...noted,
    ];
  }

  /** @throws {DockError} If it is none of this project's. */
  async get(id: string): Promise<Worktree> {
    const worktree = this.#records.get("worktree", this.#place.project, id) ??
      (await this.all()).find((each) => each.id === id);
    if (!worktree) throw dockError("worktreeUnknown");
    return worktree;
  }

  update(worktree: Worktree): void {
    this.#records.put("worktree", this.#place.project, worktree.id, worktree);
  }

  remove(worktree: Worktree): Promise<void> {
    return this.oneAtATime(() => this.#remove(worktree));
  }

  #home(): string {
    const folder = join(this.#place.dataDir, "worktrees");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return realpathSync(folder);
  }

  async #remove(worktree: Worktree): Promise<void> {
    const { project, env } = this.#place;
    const { id, path, branch } = worktree;
    const options = { cwd: project, env };
    // Twice forced, it also takes one that is locked or whose folder has gone. One that git never knew is only a folder.
    await tryGit(["worktree", "remove", "--force", "--force", path], options);
    if (existsSync(path)) rmSync(path, { recursive: true, force: true });
    if ((await runGit(["branch", "--list", branch], options)).length > 0) {
      await runGit(["branch", "-D", branch], options);
    }
    await runGit(["update-ref", "-d", sharedRef(worktree)], options);
    this.#records.delete("worktree", project, id);
  }
}
