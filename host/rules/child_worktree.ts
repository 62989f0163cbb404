import type { ChildWorktree } from "../protocol/children.ts";

/** Whether a child has ended and left a worktree that is still there. */
export function holdsWork(worktree: ChildWorktree | undefined): worktree is ChildWorktree {
  return worktree?.state === "changed" || worktree?.state === "kept" || worktree?.state === "applied";
}
