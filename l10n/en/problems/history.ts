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
  titleEmpty: () => "A title cannot be empty. Type a name for the session.",
  titleTooLong: (limit: number) => `A title can have at most ${limit} characters. Shorten it.`,
  queryTooLong: (limit: number) => `A search can have at most ${limit} characters. Shorten it.`,
  searchIndexFailed: (reason: string) =>
    `The search index could not be updated (${reason}). Check the free space in the data folder, then search again.`,
};
