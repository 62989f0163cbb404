/** The slash commands that the panel carries out itself. It loads with those. */
export const commands = {
  described: {
    "add-dir": "Let this session work in another folder too",
    diff: "Review what this session changed",
    export: "Save the conversation as Markdown",
    help: "Show the keyboard shortcuts",
    memory: "Show the instruction files that the agent has loaded",
    permissions: "List what runs without asking, and revoke it",
    plan: "Switch to plan mode",
    resume: "Go back to an earlier session",
    rewind: "Go back to before one of your prompts",
    status: "Show the harness, model, mode and folder",
    tasks: "List what runs in the background",
    usage: "Show tokens and cost",
  },
  takes: { "add-dir": "[path]", plan: "[what to plan]", resume: "[id or words]" },

  pickPrompt: "Pick the prompt to go back to.",
  earlier: "Show earlier prompts",

  tasks: "Background work",
  noTasks: "Nothing is running in the background.",

  harness: "Harness",
  signIn: "Sign-in",
  signedIn: "Signed in",
  signedOut: "Not signed in",
  folder: "Folder",
  sessionId: "Session id",

  memory: "Instruction files",
  noMemory: (agent: string) => `${agent} has loaded no instruction file here.`,
  notShown: "This file is too large to show, or can no longer be read.",
  openInEditor: "Open in editor",
};
