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
};
