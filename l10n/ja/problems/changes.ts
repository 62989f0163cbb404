import type { changesProblems as en } from "../../en/problems/changes.ts";

export const changesProblems: typeof en = {
  gitMissing: () => "git が必要ですが、PATH に見つかりません。インストールしてから Agent Dock を起動し直してください。",
  folderGone: (folder) => `フォルダー ${folder} はもう存在しません。`,
  tooManyFiles: (limit) =>
    `ファイルが ${limit.toLocaleString("ja")} 個を超えるフォルダーでは変更を記録しません。` +
    "より小さいフォルダーを開くか、生成されるファイルを .gitignore に書いてください。",
  changesOutdated: () => "変更の一覧が更新されたため、何も書き込んでいません。もう一度確認してください。",
  changedSince: (paths) => `${paths} はエージェントの編集後に変更されています。何も書き込んでいません。`,
  laterEditsOverlap: (paths) =>
    `${paths} は同じ行があとから編集されているため、何も書き込んでいません。手動で編集してください。`,
  fileReadOnly: (paths) =>
    `${paths} は読み取り専用のため、何も書き込んでいません。先にチェックアウトするか、書き込み可能にしてください。`,
  fileHardLinked: (paths) => `${paths} は別のファイルとハードリンクされているため、何も書き込んでいません。`,
  noCopyKept: (paths) => `${paths} はコピーを保存していないため、ここでは元に戻せません。`,
  nothingToCommit: () => "これらのファイルには、コミットする変更が残っていません。",
  notInRepository: () => "このフォルダーは git リポジトリの中にないため、コミットできません。",
  commitMessageEmpty: () => "コミットメッセージを入力してください。",
  commitFailed: (output) => `コミットに失敗しました。ファイルはそのままです。\n${output}`,
  sharedFile: (session, paths) => `セッション「${session}」も ${paths} を変更しています。`,
  rewindSharedFile: (session, paths) =>
    `その後、セッション「${session}」が ${paths} を変更しています。その編集は残りますが、巻き戻す内容に依存している可能性があります。`,
  rewindLeaves: (paths) =>
    `${paths} はそのまま残ります。同じ行があとから編集されたか、書き込めないか、コピーがないためです。`,
  replacesUnshown: () => "既存のファイルを置き換えます。現在の内容は表示できず、置き換えると失われます。",
  mayReplaceRemote: (remote) => `${remote} にこのファイルがあれば置き換えます。現在の内容はここでは表示できません。`,
};
