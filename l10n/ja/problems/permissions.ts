import type { permissionProblems as en } from "../../en/problems/permissions.ts";

export const permissionProblems: typeof en = {
  commandUnavailable: (command, harness) => `${command} は ${harness} では使えません。`,
  commandTakesNothing: (command) =>
    `${command} は単独で入力してください。そのまま送信するには、先頭に空白を入れてください。`,
  nothingSentYet: (command) => `${command} には会話が必要です。先にメッセージを送信してください。`,
  commandNeedsIdle: (command) => `${command} はターンの実行中には使えません。停止するか、終了を待ってください。`,
  noSuchSession: (text) => `「${text}」を含むセッションはありません。/resume だけを入力すると一覧を表示します。`,
  notTrusted: (folder) => `${folder} を信頼していないため、何も起動しませんでした。やり直すと、もう一度確認します。`,
  notAFolder: (path) => `${path} にフォルダーがありません。パスを確認してください。`,
  folderIsOwn: (path) => `${path} はすでにこのセッションのフォルダーに含まれています。`,
  notARuleFile: (path) => `${path} はこのセッションのルールのファイルではありません。一覧を開き直してください。`,
};
