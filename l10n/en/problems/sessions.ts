export const sessionProblems = {
  unexpected: (detail: string) => `Something went wrong: ${detail}`,

  cliNotFound: (name: string, tried: string) =>
    `Cannot find "${name}". Install it, or give its path in Settings (${name}Path in settings.json). Looked in: ${tried}`,
  cliShimUnknown: (path: string) =>
    `Cannot tell what "${path}" starts. In Settings, give the path of the program itself (an .exe file).`,
  cliCrashed: (detail: string) =>
    `Claude Code stopped unexpectedly (${detail}). The conversation is kept: send a message to go on.`,
  cliSilent: (seconds: number) =>
    `Claude Code did not answer within ${seconds} seconds and was ended. Run "claude" in a terminal to see what it waits for.`,
  cliTooOldToForce: (version: string, needed: string) =>
    `Claude Code ${version} cannot force a subagent model. Update it to ${needed} or later.`,
  signedOut: () =>
    `Claude Code is not signed in. Run "claude" in a terminal and use /login, or set ANTHROPIC_API_KEY and restart Agent Dock.`,
  unauthorized: () =>
    `The API refused the sign-in or key (401). Run "claude" in a terminal and use /login, or check ANTHROPIC_API_KEY.`,
  rateLimited: (attempt: number, attempts: number) =>
    `Rate limit reached; retrying (${attempt} of ${attempts}). Wait, or stop and choose another model.`,
  apiRetry: (cause: string, attempt: number, attempts: number) =>
    `The model API failed (${cause}); retrying (${attempt} of ${attempts}). Wait, or stop and try later.`,
  turnFailed: (detail: string) => `The turn failed: ${detail}`,
  modelRefused: (model: string, detail: string) => `Cannot switch to "${model}": ${detail}`,
  modelNotAvailable: (model: string, allowed: string) =>
    `"${model}" is not in availableModels in your Claude Code settings, so another model would run. Add it there, or choose one of: ${allowed}`,
  /** With no detail, it names the harness that lacks the mode. */
  modeRefused: (mode: string, detail: string, ...[harness]: string[]) =>
    `Cannot use the permission mode "${mode}": ${detail || `${harness} has no such mode. Choose another.`}`,
  unknownLevel: (level: string, levels: string) => `"${level}" is not a thinking level. Use one of: ${levels}`,
  contextTooLarge: (tokens: number, window: number) =>
    `This conversation holds ${tokens.toLocaleString("en")} tokens, and that model takes ${
      window.toLocaleString("en")
    }. It would have to be compacted first.`,

  sessionNotFound: (id: string) =>
    `The session "${id}" is not in this project's history; it may have been deleted. Start a new one, or pick another from History.`,
  sessionIdAmbiguous: (start: string, ids: string) => `Several sessions start with "${start}". Name one of: ${ids}`,
  sessionBusy: () => "This cannot be done while the agent is working. Stop it, or wait for it to finish.",
  sessionWrittenElsewhere: () =>
    "Another process has this session open. Close it there, or fork the session to go on here.",
  sessionWentOnElsewhere: () =>
    "This conversation has gone on elsewhere, and the agent here still has work in the background. Stop that work, or close the tab and open it again.",
  sessionFolderMissing: (folder: string) =>
    `The folder "${folder}" no longer exists. Put it back, or open Agent Dock in the place that it has moved to.`,
  sessionClosed: () => "The session has been closed. Open it again from History.",
  promptNotFound: () => "That message is not in the stored conversation, so there is nothing to go back to.",
  promptEmpty: () => "The message is empty. Type something or attach a file.",
  promptTooLong: (limit: number) =>
    `The message is longer than ${limit.toLocaleString("en")} characters. Put the text in a file and mention that.`,
  tooManyAttachments: (limit: number) => `A message takes at most ${limit} attachments. Remove some.`,
  attachmentOverLimit: (label: string, megabytes: number) =>
    `"${label}" is larger than ${megabytes} MB. Attach a smaller file.`,
  queueFull: (limit: number) => `${limit} messages are already waiting. Withdraw some, or wait for the turn to end.`,
  alreadySent: () => "That message has already been sent.",
  rewindFailed: (detail: string) => `Cannot restore the files: ${detail}`,
  delegateFailed: (detail: string) => `The subagent failed: ${detail}`,

  forkKeepsParentModel: (asked: string) => `A fork always runs on its parent's model, not on ${asked}.`,
  modelDiffers: (asked: string, ran: string) => `Your settings ask for ${asked}, but Claude Code used ${ran}.`,
  delegateFellBack: (from: string, to: string) => `Claude Code could not use ${from} and fell back to ${to}.`,
  hookRejectsModel: (model: string) => `Does not apply: Claude Code cannot be given "${model}" for a single launch.`,
  launchNotSteered: (value: string) =>
    `Your setting "${value}" does not apply: Claude Code takes no single choice for a workflow's agent or a skill. Only a forced model reaches them all.`,
  launchDenied: () => "It was stopped before it called a model, since the limit on subagents was reached.",
  agentFileClash: (name: string, used: string, ignored: string) =>
    `More than one file defines "${name}". Claude Code uses ${used} and ignores ${ignored}. Give each its own name.`,
  setByVariable: (name: string) => `Set by ${name} in your environment or Claude Code settings.`,
  variableIgnored: (name: string) => `${name} is set, but this agent type ignores it.`,
  exploreDefault: () => "Claude Code does not run Explore on this parent's model.",

  settingsSyntax: (path: string, line: number, column: number) =>
    `Cannot read ${path}: the JSON is broken at line ${line}, column ${column}. Mend the file; until then nothing is saved to it.`,
  settingsValue: (path: string, line: number, key: string, detail: string) =>
    `Cannot use "${key}" at line ${line} of ${path}: expected ${detail}. Mend the file; until then nothing is saved to it.`,
  settingsEncoding: (path: string) => `Cannot read ${path}: it is not UTF-8 text. Save it as UTF-8.`,
  settingsDuplicate: (path: string, line: number, key: string) =>
    `"${key}" is given a second time at line ${line} of ${path}. Remove one; until then nothing is saved to it.`,
  cannotRead: (path: string, detail: string) => `Cannot read ${path}: ${detail}`,
  transcriptDiskFull: (folder: string) =>
    `The disk that holds ${folder} is full, so Claude Code cannot save the conversation. Free some space, then go on.`,
  cannotSave: (path: string, detail: string) =>
    `Cannot save to ${path}: ${detail}. Check free space and permissions, then try again.`,
  databaseSetAside: (path: string) =>
    `The database was damaged and has been kept as ${path}. Conversations are intact; drafts and open tabs start afresh.`,
  recordUnreadable: (kind: string, path: string) =>
    `A record of the kind "${kind}" in ${path} is damaged and was skipped. Conversations are intact.`,
  formatTooNew: (path: string) => `${path} was written by a newer Agent Dock. Update, or choose another data folder.`,

  badMessage: (detail: string) => `The host cannot use that request: ${detail}`,
  messageTooLarge: (megabytes: number) => `The request is larger than ${megabytes} MB. Send less at once.`,
  badArguments: (detail: string) => `${detail.replace(/\.$/, "")}. See "agent-dock --help".`,
  unknownCommand: (name: string) => `There is no command "${name}". See "agent-dock --help".`,
  missingArgument: (name: string) => `Give exactly one ${name}, in quotes if it has spaces. See "agent-dock --help".`,
  badOption: (option: string, value: string, expected: string) =>
    `Cannot use "${value}" for ${option}: expected ${expected}.`,
  projectMissing: (path: string) => `The project folder "${path}" does not exist. Check --project.`,
  portInUse: (port: number) => `Port ${port} is in use. Choose another with --port, or use --port 0 for any free one.`,
};
