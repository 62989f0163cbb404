/** The VS Code extension's own strings. No page loads them, so they are no part of `en.ts`. */
export const vscode = {
  /** What `%name%` stands for in the extension's manifest. */
  manifest: {
    description: "Claude Code, Codex and Gemini CLI in a side panel, with no model surprises",
    untrusted: "Agents run commands in the folder, so nothing starts until the workspace is trusted.",
    open: "Go to the Chat",
    openTab: "Open as an Editor Tab",
    addSelection: "Add Selection to Agent Dock",
    addFile: "Add File to Agent Dock",
    addProblems: "Add File's Problems to Agent Dock",
    restart: "Restart the Host",
    install: "Install the Host",
    chooseFolder: "Choose the Workspace Folder",
    path:
      "The `agent-dock` command, or the folder of its package. If empty, it is looked for in the project's `node_modules`, on `PATH`, and then where this extension installs it.",
    dataFolder: "The host's `--data-dir`. If empty, it is the one that `agent-dock` uses in a terminal.",
  },
  notices: {
    starting: "Starting Agent Dock…",
    untrusted: "Agents run commands in this folder, so Agent Dock starts only in a trusted workspace.",
    noFolder: "Open a folder for the agent to work in.",
    missing:
      "Agent Dock needs its host, the program that runs the agents. This extension carries a copy; to install it, npm downloads Deno and Claude Code.",
    badPath: (path: string) => `The setting agentDock.path names "${path}", but agent-dock is not there.`,
    needsNode: (program: string) =>
      `Cannot find ${program} on PATH. Install Node.js 20 or later, with npm, and then restart VS Code.`,
    installing: "Installing the Agent Dock host. This can take a few minutes.",
    installFailed: "The host could not be installed. This is what went wrong:",
    startFailed: "The Agent Dock host did not start.",
    silent: (seconds: number) => `It gave no address within ${seconds} seconds.`,
    ended: "The Agent Dock host has stopped. Your conversations are kept.",
    programTooOld: (path: string) =>
      `"${path}" is too old for this extension. Update it, or install the extension's own.`,
    settingTooOld: (path: string) => `"${path}" is too old for this extension. Update it, or clear agentDock.path.`,
    runningTooOld:
      "The Agent Dock host that already runs on this folder is too old for this extension. End it where it was started, and try again.",
  },
  actions: {
    trust: "Manage Workspace Trust",
    openFolder: "Open Folder",
    install: "Install",
    setPath: "Set the Path",
    retry: "Try Again",
    startAgain: "Start Again",
    endWork: "Stop and Go On",
  },
  wouldEndWork: "A session is still at work. This stops it, unless its host was started outside this window.",
  noEditor: "Open a file first.",
  noProblems: (name: string) => `${name} has no problems.`,
  problemsLabel: (name: string, count: number) => `Problems in ${name} (${count})`,
  tooLarge: (name: string) => `${name} is over 1 MB, which is too much to attach. Select a part of it.`,
  diffTitle: (name: string) => `${name} (the agent's changes)`,
  status: {
    today: (cost: string) => `${cost} today`,
    model: (model: string) => `This session's model: ${model}`,
    spent: (cost: string) => `Spent today in all projects, at API prices: ${cost}`,
    waiting: (count: number) => count === 1 ? "1 session waits for you" : `${count} sessions wait for you`,
  },
};
