export const harnessProblems = {
  harnessCrashed: (name: string, status: string | number, lastWords: string) =>
    `${name} stopped unexpectedly (${typeof status === "number" ? `exit code ${status}` : status}). ${lastWords}`
      .trim(),
  harnessSilent: (name: string, seconds: number, command: string) =>
    `${name} did not get ready within ${seconds} seconds and was ended. Run "${command}" in a terminal to see what it waits for.`,
  harnessFailed: (name: string, detail: string) => `${name} could not finish: ${detail}`,
  harnessGaveUp: (name: string) => `${name} gave up after the model's reply kept breaking off. Try again later.`,
  harnessRetrying: (name: string, cause: string) => `The model API failed and ${name} is retrying: ${cause}`,
  harnessSignedOut: (name: string, command: string) =>
    `${name} is not signed in, or its key was refused. Run "${command}" in a terminal and sign in.`,
  harnessSignedOutThere: (name: string, command: string, remote: string) =>
    `${name} on "${remote}" is not signed in, or its key was refused. Run "${command}" on that machine and sign in.`,
  harnessChangedModel: (name: string, asked: string, ran: string) => `${name} used ${ran} in place of ${asked}.`,
  harnessStartedAgent: (name: string, agent: string, model: string) =>
    `${name} started a subagent of its own, ${agent}, on ${model}.`,
  harnessUnknown: (id: string, known: string) => `There is no harness "${id}". Choose one of: ${known}`,
  harnessIdTaken: (id: string) => `Another harness has the id "${id}". Give this agent its own in Settings.`,
  harnessHasNoLevels: (name: string) => `${name} takes no thinking level. Set it in that program's own config.`,
  harnessLacksSubagentSettings: (name: string) => `The subagent settings do not apply to ${name}.`,
  harnessCannotRewind: (name: string) => `${name} cannot rewind a conversation. Start a new session instead.`,
  harnessCannotFork: (name: string) => `${name} cannot fork a conversation. Start a new session instead.`,
  harnessRunsNoChildren: (name: string, others: string) =>
    `${name} cannot be held to this session's permission mode, so it runs no children. Name a harness: ${others}`,
  resumedFromQuotes: (name: string) => `${name} cannot resume a conversation, so it gets this one as quoted history.`,
  handOverShortened: (toolOutputs: number, turns: number) =>
    `To fit the model's window, the hand-over left out the oldest parts (tool outputs: ${toolOutputs}, turns: ${turns}).`,
  handOverDropsRules: (name: string, rules: string) =>
    `${name} cannot be held to these deny rules: ${rules}. Hand the session over in the panel, where you can accept that.`,
  handOverNotOpen: () => "That hand-over has already been answered.",
  handedOver: (from: string, fromModel: string, to: string, toModel: string) =>
    `${from}${fromModel && ` (${fromModel})`} → ${to}${toModel && ` (${toModel})`}`,
  badSeconds: (variable: string, value: string) =>
    `${variable} is "${value}". Set it to a whole number of seconds from 1 to 3600, or unset it.`,

  sshMissing: () => `Cannot find "ssh". Install the OpenSSH client and put it on your PATH.`,
  sshDestinationInvalid: (destination: string) =>
    `"${destination}" is not an SSH destination. Give a host from your SSH config, user@host or ssh://user@host:port, without options.`,
  sshFailed: (remote: string, destination: string, detail: string | number) =>
    `Cannot connect to "${remote}" (${detail}). Check that "ssh ${destination}" works in a terminal without asking anything.`,
  sshLost: (remote: string, name: string) =>
    `The connection to "${remote}" was lost, which also ends ${name} there. Files that it had already changed stay changed.`,
  remoteSilent: (remote: string, seconds: number) =>
    `"${remote}" did not answer within ${seconds} seconds. Check the connection and try again.`,
  remoteFolderMissing: (remote: string, folder: string) =>
    `Cannot open the folder "${folder}" on "${remote}". Create it there, or correct it in Settings.`,
  remoteCliMissing: (name: string, command: string, remote: string) =>
    `${name} was not found on "${remote}". Install it there, so that "${command}" is on the PATH of an SSH command.`,
  remoteCommandFailed: (remote: string, detail: string | number) => `A command failed on "${remote}": ${detail}`,
  remoteValueInvalid: () => "A value that holds a NUL character cannot be sent over SSH. Remove that character.",
  remoteCodexConfigBroken: (remote: string, line: number) =>
    `Codex's config.toml on "${remote}" is broken at line ${line}. Mend it there, then try again.`,
};
