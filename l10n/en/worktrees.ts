const files = (count: number): string => count === 1 ? "1 file" : `${count} files`;

export const worktrees = {
  title: "Worktrees",
  newSession: "New session in a worktree",
  onBranch: (branch: string) => `Worktree on ${branch}`,
  notCompiled: "A Unity editor on the main folder does not compile these files.",
  apply: "Apply",
  applyHint: "Merges these changes into the project's files, without committing them.",
  applied: (count: number) =>
    count === 0 ? "The project already has all of these changes." : `Applied ${files(count)} to the project.`,
  conflicts: "Nothing was applied: the project has changed in the same places of these files.",
  resolve: "Ask the agent to resolve",
  resolvePrompt:
    "Applying this worktree to the project gave conflicts. The project's changes are now merged into the attached files, " +
    "with conflict markers: the project's side first, then yours. " +
    "Resolve each so that the intent of both sides is kept, and remove the markers.",
  none: "No worktrees. A session or a child that works in one is listed here until you remove it.",
  child: (name: string) => `Child: ${name}`,
  gone: "Its folder has been removed.",
  busy: "An agent is working in it.",
  changed: (count: number) => count === 0 ? "Nothing to apply." : `${files(count)} to apply.`,
  ignored: (count: number) => `Holds files that git ignores (${count}), which Apply leaves there.`,
  open: "Open session",
  remove: "Remove",
  removeTitle: "Remove this worktree?",
  removeWarning: (branch: string) =>
    `Its folder and the branch ${branch} are deleted, with all that has not been applied. A session in it can be read, but cannot go on.`,
};
