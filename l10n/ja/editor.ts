import type { editor as english } from "../en/editor.ts";

export const editor: typeof english = {
  unity: {
    version: (version) => `Unity ${version}`.trim(),
    errors: (count) => `エラー ${count} 件`,
    attachErrors: "直近のコンパイルエラーをメッセージに添付",
    errorsLabel: "コンパイルエラー",
    fix: "修正を依頼",
    fixPrompt: "この Unity プロジェクトのコンパイルエラーを修正してください。",
    mcp: "このプロジェクトのセッションに Unity の MCP サーバーを追加",
    mcpHint: (command) => `「${command} mcp」を実行します。Unity 6 と com.unity.pipeline パッケージが必要です。`,
    mcpMissing: "Unity のコマンドラインツール (unity) がインストールされていません。",
    log: "エディターのログ",
    logDefault: "Unity の標準の場所",
    following: (path) => `${path} を監視中`,
    noLog:
      "このプロジェクトの Editor.log はまだありません。Unity でプロジェクトを開くか、-logFile に指定したパスを入力してください。",
  },
  workbench: {
    windows: {
      project: "プロジェクト",
      inspector: "インスペクター",
      console: "コンソール",
      dock: "Agent Dock",
      settings: "設定",
    },
    windowMenu: "ウィンドウを表示",
    resetLayout: "レイアウトをリセット",
    tabMenu: "タブのオプション",
    maximize: "最大化 / 元に戻す",
    larger: "大きくする",
    smaller: "小さくする",
    moves: { left: "左にドッキング", right: "右にドッキング", above: "上にドッキング", below: "下にドッキング" },
    closeTab: "タブを閉じる",
    selecting:
      "ファイルやコンソールの項目を選択するとチャットに追加されます。複数追加するには Shift+クリックかドラッグします。",
    offline: "ホストに再接続しています…",
    searchFiles: "ファイルを検索",
    noFiles: "表示するファイルがありません。",
    nothingSelected: "プロジェクトのファイルか、コンソールの項目を選択してください。",
    binary: "UTF-8 のテキストではないため、プレビューできません。エディターで開くか、UTF-8 で保存し直してください。",
    tooLarge: "ファイルが大きすぎてプレビューできません。エディターで開いてください。",
    addToChat: "チャットに添付",
    openInEditor: "エディターで開く",
    noEntries: "項目はありません。",
    counts: {
      info: (count) => `メッセージ ${count}`,
      warning: (count) => `警告 ${count}`,
      error: (count) => `エラー ${count}`,
    },
  },
};
