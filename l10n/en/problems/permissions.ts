export const permissionProblems = {
  commandUnavailable: (command: string, harness: string) => `${command} is not available on ${harness}.`,
  commandTakesNothing: (command: string) => `Type ${command} on its own, or put a space before it to send it.`,
  nothingSentYet: (command: string) => `${command} needs a conversation. Send a message first.`,
  commandNeedsIdle: (command: string) => `${command} cannot run during a turn. Stop it, or wait for its end.`,
  noSuchSession: (text: string) => `No session of this project holds "${text}". Type /resume alone to see them all.`,
  notTrusted: (folder: string) => `Nothing was started, since ${folder} is not trusted. Try again to be asked anew.`,
  notAFolder: (path: string) => `There is no folder at ${path}. Check the path.`,
  folderIsOwn: (path: string) => `${path} is part of this session's folder already.`,
  notARuleFile: (path: string) => `${path} holds no rules of this session. Open the list again.`,
};
