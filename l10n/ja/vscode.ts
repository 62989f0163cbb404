import type { vscode as english } from "../en/vscode.ts";

export const vscode: typeof english = {
  manifest: {
    description: "Claude Code、Codex、Gemini CLI をサイドパネルで。意図しないモデルは動きません",
    untrusted: "エージェントはフォルダー内でコマンドを実行するため、ワークスペースを信頼するまで何も起動しません。",
    open: "チャットに移動",
    openTab: "エディターのタブで開く",
    addSelection: "選択範囲を Agent Dock に追加",
    addFile: "ファイルを Agent Dock に追加",
    addProblems: "ファイルの問題を Agent Dock に追加",
    restart: "ホストを再起動",
    install: "ホストをインストール",
    chooseFolder: "ワークスペースのフォルダーを選択",
    path:
      "`agent-dock` コマンド、またはそのパッケージのフォルダー。空欄の場合は、プロジェクトの `node_modules`、`PATH`、この拡張機能のインストール先の順に探します。",
    dataFolder: "ホストの `--data-dir`。空欄の場合は、ターミナルの `agent-dock` と同じフォルダーを使います。",
  },
  notices: {
    starting: "Agent Dock を起動しています…",
    untrusted:
      "エージェントはこのフォルダーでコマンドを実行するため、Agent Dock は信頼済みのワークスペースでのみ起動します。",
    noFolder: "エージェントが作業するフォルダーを開いてください。",
    missing:
      "Agent Dock には、エージェントを動かすホストが必要です。ホストはこの拡張機能に同梱されており、インストール時に npm が Deno と Claude Code をダウンロードします。",
    badPath: (path) => `設定 agentDock.path の「${path}」に agent-dock が見つかりません。`,
    needsNode: (program) =>
      `PATH に ${program} が見つかりません。Node.js 20 以降を npm とともにインストールし、VS Code を再起動してください。`,
    installing: "Agent Dock のホストをインストールしています。数分かかることがあります。",
    installFailed: "ホストをインストールできませんでした。原因は次のとおりです。",
    startFailed: "Agent Dock のホストを起動できませんでした。",
    silent: (seconds) => `${seconds} 秒待ってもアドレスが返されませんでした。`,
    ended: "Agent Dock のホストが停止しました。会話は保存されています。",
    programTooOld: (path) =>
      `「${path}」は古いため、この拡張機能では使えません。更新するか、同梱のホストをインストールしてください。`,
    settingTooOld: (path) =>
      `「${path}」は古いため、この拡張機能では使えません。更新するか、agentDock.path を空欄にしてください。`,
    runningTooOld:
      "このフォルダーで実行中の Agent Dock のホストは古いため、この拡張機能では使えません。起動した場所で終了してから、再試行してください。",
  },
  actions: {
    trust: "ワークスペースの信頼を管理",
    openFolder: "フォルダーを開く",
    install: "インストール",
    setPath: "パスを設定",
    retry: "再試行",
    startAgain: "もう一度起動",
    endWork: "停止して続行",
  },
  wouldEndWork: "作業中のセッションがあります。ホストをこのウィンドウで起動した場合、その作業は停止します。",
  noEditor: "先にファイルを開いてください。",
  noProblems: (name) => `${name} に問題はありません。`,
  problemsLabel: (name, count) => `${name} の問題 (${count} 件)`,
  tooLarge: (name) => `${name} は 1 MB を超えるため添付できません。一部を選択してください。`,
  diffTitle: (name) => `${name} (エージェントの変更)`,
  status: {
    today: (cost) => `今日 ${cost}`,
    model: (model) => `このセッションのモデル: ${model}`,
    spent: (cost) => `全プロジェクトの今日のコスト (API 価格): ${cost}`,
    waiting: (count) => `${count} 件のセッションが回答を待っています`,
  },
};
