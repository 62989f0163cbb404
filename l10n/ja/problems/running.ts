import type { runningProblems as en } from "../../en/problems/running.ts";

export const runningProblems: typeof en = {
  cannotSendNow: () => "このメッセージは実行中のターンに渡せません。ターンが終わると送信されます。",
  promptJoinedTurn: () =>
    "このメッセージは実行中のターンに渡されたため、ここには戻れません。そのターンを始めたメッセージを選んでください。",
  turnNotBegun: () =>
    "ターンを開始しているところです。少し待ってからもう一度お試しください。メッセージは送信待ちのままです。",
  shellNoCommand: () => "!git status のように、! の後にコマンドを入力してください。",
  shellTooLong: (limit) => `コマンドは ${limit} 文字までです。スクリプトに保存して実行してください。`,
  shellTooMany: (limit) =>
    `${limit} 件のコマンドが次のメッセージを待っています。メッセージを送るか、いくつか破棄してください。`,
  shellNoFolder: (folder) => `セッションのフォルダー ${folder} がないため、コマンドを実行できません。`,
};
