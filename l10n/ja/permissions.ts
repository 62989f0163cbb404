import type { permissions as en } from "../en/permissions.ts";

export const permissions: typeof en = {
  savedIn: (file) => `保存先: ${file}`,
  untilRestart: (agent) => `${agent} が再起動するまで有効`,
  keptByAgent: (agent) => `${agent} 自身が記憶します`,
  asMode: "このセッションの権限モードになります",
  blockedPath: "確認の対象となったパス:",

  noRules: "確認なしで実行するルールはありません。リクエストで「常に許可」を選ぶと追加されます。",
  rulesHint: "次の操作は確認なしで実行されます。",
  revoke: "取り消す",
  revokeRule: (rule) => `${rule} を取り消す`,
  folders: "追加のフォルダー",
  foldersHint: "このセッションは、これらのフォルダーでも作業できます。",
  folderPath: "フォルダーのパス",
  add: "追加",
  remove: "外す",
  removeFolder: (path) => `${path} を外す`,

  bypass: "確認なしのまま続けますか？",
  bypassHint: "このセッションは前回「確認なし」に設定されていました。",
  keepBypassing: "確認なしで続ける",

  buildWith: "実装に使うモデル",
  sameModel: (model) => `${model}（現在のまま）`,
};
