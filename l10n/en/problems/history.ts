export const historyProblems = {
  turnInterrupted: () => "Stopped",
  turnFellBack: (from: string, to: string) => `Claude Code fell back from ${from} to ${to} by itself.`,
  modelCallFailed: (reason: string) => `The model call failed: ${reason}`,
  cliNotice: (text: string) => `Claude Code: ${text}`,
  messageRelayed: (sender: string, text: string) => `Message from ${sender}: ${text}`,
  entryDamaged: () => "A damaged part of the transcript was skipped here. The file was left as it is.",
  entryTooLarge: (megabytes: number) => `An entry of ${megabytes} MB is too large to show and was skipped here.`,
  entryShortened: (characters: number) =>
    `Only the first ${characters.toLocaleString("en")} characters of this entry are shown.`,
  entryUnknown: (type: string) => `An entry of the unknown type "${type}" was skipped here.`,
  badHistoryCursor: () => "That place in the conversation is not valid. Open the session again.",
  transcriptMissing: () =>
    "This project has no stored conversation for that session. A new session is stored with its first prompt.",
  transcriptUnwritable: (path: string) =>
    `Claude Code cannot write to ${path}, so the conversation would not be saved. Make it writable for your user, then go on.`,
  linkBroken: (link: string, target: string) =>
    `Cannot read ${link}: it is a link to ${target}, which is not there. Restore that, or remove the link; until then nothing is saved to it.`,
  panelNotAnswering: (pid: number) =>
    `This project's panel is running as process ${pid}, but does not answer. If it was suspended with Ctrl+Z, resume it with "fg"; otherwise end it. Then try again.`,
  pipeSilent: (seconds: number) =>
    `Nothing came on standard input within ${seconds} s, so it is left out. To skip this wait, add "< /dev/null"; for a slow command, save its output to a file first.`,
  pipedTooLarge: (megabytes: number) =>
    `Piped input can be at most ${megabytes} MB. Save it to a file, and name the file in the prompt.`,
  noTerminalCommand: (harness: string) =>
    `${harness} has no stored copy of this conversation that a terminal could resume. Go on with it in the panel, or export it.`,
  titleEmpty: () => "A title cannot be empty. Type a name for the session.",
  titleTooLong: (limit: number) => `A title can have at most ${limit} characters. Shorten it.`,
  queryTooLong: (limit: number) => `A search can have at most ${limit} characters. Shorten it.`,
  searchIndexFailed: (reason: string) =>
    `The search index could not be updated (${reason}). Check the free space in the data folder, then search again.`,
};
