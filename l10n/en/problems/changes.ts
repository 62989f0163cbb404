export const changesProblems = {
  gitMissing: () => "This needs git, which was not found on the PATH. Install it, then start Agent Dock again.",
  folderGone: (folder: string) => `The folder ${folder} is no longer there.`,
  tooManyFiles: (limit: number) =>
    `Changes are not tracked in a folder of more than ${limit.toLocaleString("en")} files. ` +
    "Open a smaller one, or list what is generated in a .gitignore.",
  changesOutdated: () => "The list of changes has moved on, so nothing was written. Look at it again.",
  changedSince: (paths: string) => `Changed since the agent's edit: ${paths}. Nothing was written.`,
  laterEditsOverlap: (paths: string) =>
    `Later edits touch the same lines in ${paths}, so nothing was written. Edit them by hand.`,
  fileReadOnly: (paths: string) => `Read-only: ${paths}. Nothing was written. Check it out or make it writable first.`,
  fileHardLinked: (paths: string) => `Hard-linked to another file: ${paths}. Nothing was written.`,
  noCopyKept: (paths: string) => `No copy of ${paths} was kept, so it cannot be reverted here.`,
  nothingToCommit: () => "These files have nothing left to commit.",
  notInRepository: () => "This folder is not in a git repository, so there is nothing to commit to.",
  commitMessageEmpty: () => "A commit needs a message.",
  commitFailed: (output: string) => `The commit failed. Your files are as they were.\n${output}`,
  sharedFile: (session: string, paths: string) => `The session “${session}” has also changed ${paths}.`,
  rewindSharedFile: (session: string, paths: string) =>
    `The session “${session}” has changed ${paths} since. Its edits are kept, but may rely on what this undoes.`,
  rewindLeaves: (paths: string) =>
    `Left as it is: ${paths}. Others have edited the same lines since, it cannot be written, or no copy was kept.`,
  replacesUnshown: () => "This replaces an existing file that cannot be shown. What it holds now will be lost.",
  mayReplaceRemote: (remote: string) => `If this file exists on ${remote}, it is replaced. It cannot be shown here.`,
};
