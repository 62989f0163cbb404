/** The list of rules, and what the cards say of them. It loads with those. */
export const permissions = {
  savedIn: (file: string) => `Saved in ${file}`,
  untilRestart: (agent: string) => `Until ${agent} restarts`,
  keptByAgent: (agent: string) => `Kept by ${agent} itself`,
  asMode: "Kept as this session's permission mode",
  blockedPath: "Asked because of this path:",

  noRules: 'No rule lets a call run unasked. "Always" on a request adds one.',
  rulesHint: "These run without asking.",
  revoke: "Revoke",
  revokeRule: (rule: string) => `Revoke ${rule}`,
  folders: "Further folders",
  foldersHint: "This session works in these as in its own folder.",
  folderPath: "Path of a folder",
  add: "Add",
  remove: "Remove",
  removeFolder: (path: string) => `Remove ${path}`,

  bypass: "Go on with checks bypassed?",
  bypassHint: "This session was last set to bypass them.",
  keepBypassing: "Keep bypassing",

  buildWith: "Build with",
  sameModel: (model: string) => `${model} (as now)`,
};
