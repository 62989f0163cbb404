import type { settings as english } from "../en/settings.ts";

export const settings: typeof english = {
  models: "モデル",
  defaultHarness: "既定のハーネス",
  modelOn: (name) => `${name} の新しいセッションのモデル`,
  defaultModel: "既定のモデル",
  defaultModelHint: "新しいセッションはこの設定で始まります。現在のセッションは、ヘッダーで切り替えます。",
  notListedHint: "このモデルはハーネスの一覧にありません。保存されたとおりに使います。",
  defaultMode: "新規セッションのモード",
  harnessMode: "ハーネスの設定に従う",
  refresh: "モデル一覧を更新",
  catalogFrom: (versions) => `${versions} から取得`,

  subagents: "サブエージェント",
  subagentModel: "サブエージェントのモデル",
  subagentLevel: "サブエージェントの思考レベル",
  inherit: "継承",
  force: "すべてのサブエージェントに強制",
  inheritHint:
    "各サブエージェントのモデルは Claude Code が決めます。ここで選ぶと、実行中のセッションにも適用されます。",
  forcedHint:
    "タイプ別モデル、エージェントファイル、オーケストレーターの指定より優先します。フォークは常に親のモデルを使うため、強制中は拒否されます。",
  fallbackHint: "タイプ別モデル、エージェントファイル、オーケストレーターのいずれも指定しない場合にだけ使います。",
  fallbackRejected: (model) =>
    `Explore と Plan には適用されません。Claude Code は起動ごとの指定に「${model}」を受け付けないためです。強制すると、これらにも適用されます。`,
  notApplying: (model) => `${model}（適用されません）`,
  overridesIgnored: "サブエージェントのモデルを強制している間、タイプ別モデルは効果がありません。",
  perType: "タイプ別モデル",
  repeatedType: "適用されません: 同じタイプの行が上にあります。",
  perTypeHint:
    "オーケストレーターの指定やエージェントファイルより優先します。次に起動するサブエージェントから適用されます。",
  agentType: "エージェントタイプ",
  modelFor: (type) => `${type} のモデル`,
  levelFor: (type) => `${type} の思考レベル`,
  notSet: "未設定",
  add: "追加",
  remove: "削除",
  preview: "各タイプが使うモデル",
  previewSession: "このセッションで今起動した場合の結果です。",
  previewNew: "新しいセッションで今起動した場合の結果です。",
  mayChoose: "オーケストレーターが変更する場合があります",
  preferCheap: "簡単な作業は最も安いモデルに任せる",
  preferCheapHint:
    "オーケストレーターのシステムプロンプトに 1 行追加します。難しい作業はオーケストレーター自身のモデルで行います。",
  fanOut: "1 つのプロンプトでサブエージェントが N 個を超えるときに確認",
  fanOutHint: "0 にすると確認しません。",

  otherAgents: "子エージェント",
  localCodexModels: "ローカルの Codex でモデルを選ぶ",
  localCodexModelsHint: "オフの場合、このマシンの Codex の子エージェントは Codex 自身の既定のモデルを使います。",

  unity: "Unity",

  interface: "インターフェース",
  language: "言語",
  languages: { auto: "システム", en: "English", ja: "日本語" },
  theme: "テーマ",
  themes: { auto: "システム", dark: "ダーク", light: "ライト" },
  sendKey: "送信キー",
  sendKeys: { enter: "Enter", ctrlEnter: "Ctrl/Cmd+Enter" },
  notifications: "ページを見ていない間は通知する",
  notificationsBlocked: "ブラウザーがこのページの通知をブロックしています。サイトの設定で許可してください。",

  advanced: "プログラム",
  paths: { claudePath: "Claude Code のパス", codexPath: "Codex のパス", geminiPath: "Gemini CLI のパス" },
  pathPlaceholder: "自動で検出",
  editorCommand: "エディターのコマンド",
  editorCommandHint: "ファイルのリンクをシェルを介さずに開きます。例: code --goto {file}:{line}",
  idleSeconds: "アイドル時間（秒）",
  idleHint: "この時間が過ぎると CLI のプロセスを終了し、次のメッセージで再開します。",
  savedIn: (path) => `変更はすぐに ${path} に保存されます`,
};
