import type { sessionProblems as english } from "../../en/problems/sessions.ts";

export const sessionProblems: typeof english = {
  unexpected: (detail) => `予期しないエラーが発生しました: ${detail}`,

  cliNotFound: (name, tried) =>
    `「${name}」が見つかりません。インストールするか、設定（settings.json の ${name}Path）でパスを指定してください。探した場所: ${tried}`,
  cliShimUnknown: (path) =>
    `「${path}」が起動するプログラムを特定できません。設定で本体（.exe ファイル）のパスを指定してください。`,
  cliCrashed: (detail) =>
    `Claude Code が異常終了しました（${detail}）。会話は残っています。メッセージを送ると再開します。`,
  cliSilent: (seconds) =>
    `Claude Code が ${seconds} 秒以内に応答しなかったため終了しました。ターミナルで「claude」を実行し、入力待ちになっていないか確認してください。`,
  cliTooOldToForce: (version, needed) =>
    `Claude Code ${version} ではサブエージェントのモデルを強制できません。${needed} 以降に更新してください。`,
  signedOut: () =>
    "Claude Code にサインインしていません。ターミナルで「claude」を実行して /login するか、ANTHROPIC_API_KEY を設定して Agent Dock を再起動してください。",
  unauthorized: () =>
    "サインイン情報またはキーが API に拒否されました（401）。ターミナルで「claude」を実行して /login するか、ANTHROPIC_API_KEY を確認してください。",
  rateLimited: (attempt, attempts) =>
    `レート制限に達しました。再試行しています（${attempt}/${attempts}）。待つか、停止して別のモデルを選んでください。`,
  apiRetry: (cause, attempt, attempts) =>
    `モデル API でエラーが発生しました（${cause}）。再試行しています（${attempt}/${attempts}）。待つか、停止して後でお試しください。`,
  turnFailed: (detail) => `ターンが失敗しました: ${detail}`,
  modelRefused: (model, detail) => `「${model}」に切り替えられません: ${detail}`,
  modelNotAvailable: (model, allowed) =>
    `「${model}」は Claude Code の設定の availableModels にないため、別のモデルが動いてしまいます。設定に追加するか、次から選んでください: ${allowed}`,
  modeRefused: (mode, detail, ...[harness]) =>
    `権限モード「${mode}」は使えません: ${
      detail || `${harness} にはこのモードがありません。別のモードを選んでください。`
    }`,
  unknownLevel: (level, levels) => `「${level}」は思考レベルではありません。次から選んでください: ${levels}`,
  contextTooLarge: (tokens, window) =>
    `この会話は ${tokens.toLocaleString("ja")} トークンありますが、そのモデルの上限は ${
      window.toLocaleString("ja")
    } トークンです。先に会話の圧縮が必要になります。`,

  sessionNotFound: (id) =>
    `セッション「${id}」はこのプロジェクトの履歴にありません。削除された可能性があります。新しいセッションを始めるか、履歴から選び直してください。`,
  sessionIdAmbiguous: (start, ids) =>
    `「${start}」で始まるセッションが複数あります。次のいずれかを指定してください: ${ids}`,
  sessionBusy: () => "エージェントの作業中は実行できません。停止するか、完了を待ってください。",
  sessionWrittenElsewhere: () =>
    "別のプロセスがこのセッションを開いています。そちらを終了するか、フォークしてここで続けてください。",
  sessionWentOnElsewhere: () =>
    "この会話は別の場所で先に進んでいますが、こちらのエージェントはまだバックグラウンドで作業中です。その作業を止めるか、タブを閉じて開き直してください。",
  sessionFolderMissing: (folder) =>
    `フォルダー「${folder}」が見つかりません。元の場所に戻すか、移動先で Agent Dock を開いてください。`,
  sessionClosed: () => "セッションは閉じられました。履歴から開き直してください。",
  promptNotFound: () => "そのメッセージは保存された会話にないため、戻れません。",
  promptEmpty: () => "メッセージが空です。入力するか、ファイルを添付してください。",
  promptTooLong: (limit) =>
    `メッセージが ${limit.toLocaleString("ja")} 文字を超えています。ファイルに保存して参照してください。`,
  tooManyAttachments: (limit) => `添付できるのは 1 メッセージにつき ${limit} 件までです。いくつか削除してください。`,
  attachmentOverLimit: (label, megabytes) =>
    `「${label}」は ${megabytes} MB を超えています。より小さいファイルを添付してください。`,
  queueFull: (limit) => `すでに ${limit} 件のメッセージが待機中です。取り下げるか、ターンの終了を待ってください。`,
  alreadySent: () => "そのメッセージはすでに送信されています。",
  rewindFailed: (detail) => `ファイルを復元できません: ${detail}`,
  delegateFailed: (detail) => `サブエージェントが失敗しました: ${detail}`,

  forkKeepsParentModel: (asked) => `フォークは常に親のモデルで動くため、${asked} は使われません。`,
  modelDiffers: (asked, ran) => `設定では ${asked} ですが、Claude Code は ${ran} を使いました。`,
  delegateFellBack: (from, to) => `Claude Code は ${from} を使えず、${to} に切り替えました。`,
  hookRejectsModel: (model) => `適用されません: Claude Code では起動ごとのモデルに「${model}」を指定できません。`,
  launchNotSteered: (value) =>
    `設定の「${value}」は適用されません。Claude Code では、ワークフローのエージェントやスキルに起動ごとの指定ができません。すべてに届くのは強制したモデルだけです。`,
  launchDenied: () => "サブエージェント数の上限に達したため、モデルを呼び出す前に停止しました。",
  agentFileClash: (name, used, ignored) =>
    `「${name}」を定義するファイルが複数あります。Claude Code は ${used} を使い、${ignored} は無視します。それぞれ別の名前にしてください。`,
  setByVariable: (name) => `環境変数または Claude Code の設定にある ${name} による指定です。`,
  variableIgnored: (name) => `${name} が設定されていますが、このエージェントタイプには効きません。`,
  exploreDefault: () => "Claude Code は、この親モデルでは Explore を実行しません。",

  settingsSyntax: (path, line, column) =>
    `${path} を読み込めません。${line} 行 ${column} 列の JSON が壊れています。修正されるまで、このファイルには保存しません。`,
  settingsValue: (path, line, key, detail) =>
    `${path} の ${line} 行目にある「${key}」の値は使えません（指定できる値: ${detail}）。修正されるまで、このファイルには保存しません。`,
  settingsEncoding: (path) => `${path} は UTF-8 のテキストではないため読み込めません。UTF-8 で保存し直してください。`,
  settingsDuplicate: (path, line, key) =>
    `${path} の ${line} 行目で「${key}」が重複しています。どちらかを削除するまで、このファイルには保存しません。`,
  cannotRead: (path, detail) => `${path} を読み込めません: ${detail}`,
  transcriptDiskFull: (folder) =>
    `${folder} のあるディスクがいっぱいで、Claude Code が会話を保存できません。空き容量を増やしてから続けてください。`,
  cannotSave: (path, detail) =>
    `${path} に保存できません: ${detail}。空き容量と権限を確認して、もう一度お試しください。`,
  databaseSetAside: (path) =>
    `データベースが破損していたため、${path} に退避しました。会話は無事です。下書きと開いていたタブは初期状態に戻ります。`,
  recordUnreadable: (kind, path) => `${path} の「${kind}」のレコードが壊れていたため読み飛ばしました。会話は無事です。`,
  formatTooNew: (path) =>
    `${path} は新しいバージョンの Agent Dock で保存されています。更新するか、別のデータフォルダーを指定してください。`,

  badMessage: (detail) => `ホストはこのリクエストを処理できません: ${detail}`,
  messageTooLarge: (megabytes) => `リクエストが ${megabytes} MB を超えています。分けて送信してください。`,
  badArguments: (detail) => `引数が正しくありません（${detail}）。「agent-dock --help」を参照してください。`,
  unknownCommand: (name) => `コマンド「${name}」はありません。「agent-dock --help」を参照してください。`,
  missingArgument: (name) =>
    `${name} を 1 つ指定してください。空白を含む場合は引用符で囲みます。「agent-dock --help」を参照してください。`,
  badOption: (option, value, expected) => `${option} に「${value}」は指定できません。指定できる値: ${expected}`,
  projectMissing: (path) => `プロジェクトフォルダー「${path}」がありません。--project を確認してください。`,
  portInUse: (port) =>
    `ポート ${port} は使用中です。--port で別のポートを指定するか、--port 0 で空いているポートを使ってください。`,
};
