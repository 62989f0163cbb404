import type { historyProblems as english } from "../../en/problems/history.ts";

export const historyProblems: typeof english = {
  turnInterrupted: () => "停止しました",
  turnFellBack: (from, to) => `Claude Code がモデルを ${from} から ${to} に自動で切り替えました。`,
  modelCallFailed: (reason) => `モデルの呼び出しに失敗しました: ${reason}`,
  cliNotice: (text) => `Claude Code からのお知らせ: ${text}`,
  messageRelayed: (sender, text) => `${sender} からのメッセージ: ${text}`,
  entryDamaged: () => "会話記録の破損した部分をここで読み飛ばしました。ファイルは変更していません。",
  entryTooLarge: (megabytes) => `${megabytes} MB の項目は大きすぎて表示できないため、読み飛ばしました。`,
  entryShortened: (characters) => `この項目は先頭の ${characters.toLocaleString("ja")} 文字だけを表示しています。`,
  entryUnknown: (type) => `不明な種類「${type}」の項目をここで読み飛ばしました。`,
  badHistoryCursor: () => "会話内の位置が正しくありません。セッションを開き直してください。",
  transcriptMissing: () =>
    "このプロジェクトには、そのセッションの会話記録がありません。新しいセッションは最初のプロンプトを送ると保存されます。",
  transcriptUnwritable: (path) =>
    `Claude Code が ${path} に書き込めないため、会話を保存できません。現在のユーザーに書き込み権限を付けてから続けてください。`,
  linkBroken: (link, target) =>
    `${link} を読み込めません。リンク先の ${target} がありません。リンク先を戻すか、リンクを削除してください。それまでは保存も行いません。`,
  panelNotAnswering: (pid) =>
    `このプロジェクトのパネルはプロセス ${pid} で実行中ですが、応答しません。Ctrl+Z で一時停止した場合は「fg」で再開し、そうでなければ終了してから、もう一度お試しください。`,
  pipeSilent: (seconds) =>
    `標準入力に ${seconds} 秒間何も届かなかったため、入力なしで続けます。待たずに始めるには「< /dev/null」を付け、時間のかかるコマンドの出力は先にファイルへ保存してください。`,
  pipedTooLarge: (megabytes) =>
    `パイプで渡せる入力は ${megabytes} MB までです。ファイルに保存し、プロンプトでそのファイルを指定してください。`,
  noTerminalCommand: (harness) =>
    `${harness} には、ターミナルで再開できるこの会話の記録がありません。パネルで続けるか、エクスポートしてください。`,
  titleEmpty: () => "タイトルは空にできません。セッションの名前を入力してください。",
  titleTooLong: (limit) => `タイトルは ${limit} 文字までです。短くしてください。`,
  queryTooLong: (limit) => `検索語は ${limit} 文字までです。短くしてください。`,
  searchIndexFailed: (reason) =>
    `検索インデックスを更新できませんでした (${reason})。データフォルダーの空き容量を確認して、もう一度検索してください。`,
};
