export const cli = {
  help: `Agent Dock: an editor panel for coding agents

Usage:
  agent-dock [--port N] [--no-open] [--demo] [--allow-origin ORIGIN]... [--end-with PID]
      Serve the panel and open it.
  agent-dock run [--resume ID] [--harness ID] [--worktree] [--model M] [--permission-mode P]
                 [--run-config JSON] [PROMPT]
      Run one turn without a page. What would need a click is denied.
      Piped input is attached to PROMPT or, with none, is the prompt.
  agent-dock show ID
      Show a stored session and its delegations.
  agent-dock changes ID
      List the files that a session changed.
  agent-dock usage [--by day|model|harness|project|session|agentType] [--since DATE] [--until DATE]
                   [--all-projects] [--csv]
      Show tokens and cost; by default this project's last 30 days, by day.
  agent-dock models
      List the harnesses, their models and the agent types.
  agent-dock explain
      Show what each agent type would run on in a new session, and why.
  agent-dock send [--file PATH [--lines A-B]] [--text T]
      Add context to the running panel's composer.
  agent-dock doctor
      Check each harness, its sign-in and its store, and settings that affect models.

Options for every command:
  --project DIR    The project folder (default: the current folder)
  --data-dir DIR   Where settings and records are kept (default: the platform's)
  --json           Print JSON
  --help           Print this text
  --               End the options`,
  serving: (url: string) => `Agent Dock is at ${url}`,
  handedOver: (recipient: string, tokens: number) =>
    `${recipient} gets the conversation so far, about ${tokens.toLocaleString("en")} tokens.`,
  sessionLine: (id: string, model: string) => `Session ${id} on ${model}`,
  disabled: "not available",
  agentTypes: (names: string) => `Agent types: ${names}`,
  mayChoose: "The orchestrator may choose otherwise.",
  signedIn: (name: string) => `${name} has a sign-in or a key.`,
  signedOut: (name: string) => `${name} has no sign-in and no key.`,
  settingsFile: (path: string) => `Settings: ${path}`,
  overrides: "Set outside Agent Dock, with a say in model or thinking level:",
  noOverrides: "Nothing outside Agent Dock sets a model or thinking level.",
  demoPrompts: {
    streaming: "Give me a tour of this project",
    edit: "Add a to-do to the notes",
    changes: "Put a lock on the door",
    plan: "Plan on one model, build on another",
    running: "Start a long build in the background",
    subagents: "Have three subagents look at the door",
    children: "Ask each installed harness for a review",
    worktree: "Try an idea in a worktree",
    handOver: "Hit a rate limit, then go on with another harness",
    budget: "Let a subagent run into its budget",
    unity: "Fix the compile error",
  },
};
