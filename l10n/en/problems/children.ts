export const childrenProblems = {
  harnessNotOnRemote: (harness: string, remote: string) => `${harness} is not installed on ${remote}.`,
  disabledByAdministrator: (harness: string, path: string, reason: string) =>
    `${harness} is disabled by your administrator${reason && `: ${reason}`} (${path})`,
  disabledByProject: (harness: string, path: string, reason: string) =>
    `${harness} is disabled by this project${reason && `: ${reason}`} (${path})`,
  policyInvalid: (path: string, line: number, key: string, expected: string) =>
    `Nothing can run until line ${line} of the policy file ${path} is mended. ` +
    (key
      ? `Cannot use "${key}": expected ${expected}.`
      : 'Its form is {"version": 1, "disabledHarnesses": ["codex"], "reason": "…"}.'),
  policyUnknownName: (path: string, name: string, known: string) =>
    `Nothing can run until the policy file ${path} is mended: "${name}" is none of ${known}.`,
  noRemotes: () => "No remote is saved. Add one in Settings, under Remotes.",
  remoteNotSaved: (name: string, saved: string) =>
    `${name ? `No remote is saved as "${name}"` : "No remote is named"}. The saved ones are: ${saved}.`,
  modelNotInCatalog: (model: string, harness: string, valid: string) =>
    `${harness} has no model "${model}". ${valid && `Valid ids: ${valid}. `}An empty id gives its default model.`,
  localCodexModelsOff: (model: string) =>
    `Codex on this machine runs its default model only, so "${model}" is not valid. ` +
    "Leave the id empty, or turn on the setting localCodexModels.",
  worktreeIsLocal: () => "Worktrees are for children on this machine. Turn the worktree off, or run locally.",
  worktreeNeedsCommit: () => "A worktree needs a git repository with at least one commit, and this project has none.",
  worktreeNotWaiting: () => "This child has no worktree with changes. It may have been discarded in another tab.",
  gitFailed: (command: string, output: string) => `"git ${command}" failed: ${output}`,
  childNotFound: (id: string, known: string) => `This session has no child "${id}".${known && ` It has: ${known}.`}`,
  childRulesChanged: (rules: string) =>
    `The session now denies ${rules}, which this harness cannot enforce. Launch again to review that.`,
  childRunsOnDefault: (harness: string) => `No override: ${harness} uses what is configured for it.`,
};
