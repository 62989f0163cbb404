import type { cli as english } from "../en/cli.ts";

export const cli: typeof english = {
  help: `Agent Dock: コーディングエージェント用のエディターパネル

使い方:
  agent-dock [--port N] [--no-open] [--demo] [--allow-origin ORIGIN]... [--end-with PID]
      パネルを起動して開きます。
  agent-dock run [--resume ID] [--harness ID] [--worktree] [--model M] [--permission-mode P]
                 [--run-config JSON] [PROMPT]
      画面なしで 1 ターン実行します。クリックが必要な操作は拒否されます。
      パイプで渡した入力は PROMPT に添付され、PROMPT がなければそのままプロンプトになります。
  agent-dock show ID
      保存されたセッションと、その委任の記録を表示します。
  agent-dock changes ID
      セッションが変更したファイルを一覧表示します。
  agent-dock usage [--by day|model|harness|project|session|agentType] [--since DATE] [--until DATE]
                   [--all-projects] [--csv]
      トークン数とコストを表示します（既定: このプロジェクトの過去 30 日間、日別）。
  agent-dock models
      ハーネス、そのモデル、エージェントタイプを一覧表示します。
  agent-dock explain
      新しいセッションで各エージェントタイプが使うモデルと、その理由を表示します。
  agent-dock send [--file PATH [--lines A-B]] [--text T]
      起動中のパネルの入力欄にコンテキストを追加します。
  agent-dock doctor
      各ハーネスとそのサインイン状態、保存先、モデルに影響する設定を確認します。

共通のオプション:
  --project DIR    プロジェクトフォルダー（既定: 現在のフォルダー）
  --data-dir DIR   設定と記録の保存先（既定: OS 標準の場所）
  --json           JSON で出力します
  --help           このヘルプを表示します
  --               以降をオプションとして扱いません`,
  serving: (url) => `Agent Dock の URL: ${url}`,
  handedOver: (recipient, tokens) =>
    `これまでの会話（約 ${tokens.toLocaleString("ja")} トークン）を ${recipient} に渡します。`,
  sessionLine: (id, model) => `セッション ${id}（モデル: ${model}）`,
  disabled: "利用できません",
  agentTypes: (names) => `エージェントタイプ: ${names}`,
  mayChoose: "オーケストレーターが別のモデルを選ぶことがあります。",
  signedIn: (name: string) => `${name} にはサインイン情報またはキーがあります。`,
  signedOut: (name: string) => `${name} にはサインイン情報もキーもありません。`,
  settingsFile: (path) => `設定ファイル: ${path}`,
  overrides: "Agent Dock の外で指定され、モデルや思考レベルに影響する設定:",
  noOverrides: "Agent Dock の外でモデルや思考レベルを指定している設定はありません。",
  demoPrompts: {
    streaming: "このプロジェクトを案内して",
    edit: "メモに ToDo を追加して",
    changes: "ドアに鍵を付けて",
    plan: "計画と実装を別のモデルで進めて",
    running: "時間のかかるビルドをバックグラウンドで始めて",
    subagents: "3 つのサブエージェントでドアを調べて",
    children: "インストール済みの各ハーネスにレビューを頼んで",
    worktree: "ワークツリーでアイデアを試して",
    handOver: "レート制限に達したら別のハーネスで続けて",
    budget: "サブエージェントに予算を使い切らせて",
    unity: "コンパイルエラーを直して",
  },
};
