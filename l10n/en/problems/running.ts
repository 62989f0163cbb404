export const runningProblems = {
  cannotSendNow: () => "This message cannot join a running turn. It is sent when the turn ends.",
  promptJoinedTurn: () =>
    "This message joined a running turn, which cannot be cut there. Go back to the one that began the turn.",
  turnNotBegun: () => "The turn is still starting. Try again in a moment; the message stays in the queue.",
  shellNoCommand: () => "Type a command after the !, such as !git status.",
  shellTooLong: (limit: number) => `A command can have at most ${limit} characters. Put it in a script, and run that.`,
  shellTooMany: (limit: number) =>
    `${limit} commands are waiting to go with your next message. Send one, or discard some of them.`,
  shellNoFolder: (folder: string) => `The session's folder ${folder} no longer exists, so no command can run in it.`,
};
