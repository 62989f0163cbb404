export const worktreeProblems = {
  worktreeNotMade: (detail: string) => `Git could not make the worktree, and nothing was left behind: ${detail}`,
  worktreeWithResume: () => "--worktree is for a new session. A resumed one goes on in the folder that it has.",
  worktreeUnknown: () => "That worktree has been removed.",
  worktreeGone: (path: string) => `The worktree "${path}" has been removed. Start a new session to go on.`,
  worktreeStillConflicts: (paths: string) =>
    `Conflict markers are left in the worktree, so nothing was applied: ${paths}. Resolve them there first.`,
  worktreeTargetReadOnly: (paths: string) =>
    `These files are read-only in the project, so nothing was applied: ${paths}. Check them out, or make them writable.`,
  worktreeMergeFailed: (detail: string) =>
    `Git could not merge, and nothing was applied. It must be 2.38 or later. (${detail})`,
  worktreeHasNoConflicts: () => "There is no conflict any more. Press Apply again.",
};
