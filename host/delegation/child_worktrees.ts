import { existsSync } from "node:fs";
import process from "node:process";
import type { Host } from "../host.ts";
import type { ChildDetails, ChildWorktree, FileDiff } from "../protocol/children.ts";
import type { Delegation } from "../protocol/delegation.ts";
import type { Session } from "../sessions/session.ts";
import { WorktreeChanges } from "../store/worktree_changes.ts";
import { changedFiles } from "./git.ts";

const MAX_FILE_DIFF_CHARACTERS = 200_000;

/** The worktrees of a project's children, as their records show them. */
export class ChildWorktrees {
  readonly #host: Pick<Host, "worktrees" | "env">;
  /** The ids of the children that this host has made one for. */
  readonly #own = new Set<string>();

  constructor(host: Pick<Host, "worktrees" | "env">) {
    this.#host = host;
  }

  /** `cwd` is where in it the child works. */
  async create({ id, name }: Delegation, session: Session): Promise<{ worktree: ChildWorktree; cwd: string }> {
    this.#own.add(id);
    const made = await this.#host.worktrees.create({
      id,
      childName: name,
      sessionId: session.id,
      from: session.folder,
    });
    const { path, branch, base, folder } = made;
    return { worktree: { path, branch, base, hostPid: process.pid, state: "open" }, cwd: folder };
  }

  /** Whether its host died under it. A fork of the session, or a second host, also sees one that is still in use. */
  isAbandoned(childId: string, { state, hostPid }: ChildWorktree): boolean {
    if (state !== "open") return false;
    if (hostPid === process.pid) return !this.#own.has(childId);
    try {
      return !process.kill(hostPid, 0);
    } catch {
      return true;
    }
  }

  /** Once a child has ended: removes its worktree if it holds nothing new, else lists the changes. */
  async settle(
    childId: string,
    worktree: ChildWorktree,
  ): Promise<Pick<ChildDetails, "worktree" | "changed" | "ignored">> {
    using changes = existsSync(worktree.path) ? await this.#changes(childId) : undefined;
    const [files, ignored] = [changes?.paths ?? [], await changes?.ignored() ?? []];
    const isEmpty = files.length + ignored.length === 0;
    if (isEmpty) await this.remove(childId);
    return {
      worktree: { ...worktree, state: isEmpty ? "removed" : "changed" },
      changed: changedFiles(files),
      ignored: ignored.length > 0 ? changedFiles(ignored) : undefined,
    };
  }

  async diff(childId: string): Promise<FileDiff[]> {
    const { parsePatch } = await import("diff");
    using changes = await this.#changes(childId);
    const diffs: FileDiff[] = [];
    for (const path of changedFiles(changes.paths).files) {
      const patch = await changes.patch(path);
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

  /** Gives its branch a commit to merge. */
  async keep({ id, name }: Delegation): Promise<void> {
    using changes = await this.#changes(id);
    await changes.commit(name);
  }

  async remove(childId: string): Promise<void> {
    const { worktrees } = this.#host;
    const worktree = (await worktrees.all()).find(({ id }) => id === childId);
    if (worktree) await worktrees.remove(worktree);
  }

  async #changes(childId: string): Promise<WorktreeChanges> {
    return await WorktreeChanges.read(await this.#host.worktrees.get(childId), this.#host.env);
  }
}
