import type { commands as en } from "../en/commands.ts";

export const commands: typeof en = {
  described: {
    "add-dir": "このセッションの作業フォルダーを追加する",
    diff: "このセッションの変更を確認する",
    export: "会話を Markdown で保存する",
    help: "キーボードショートカットを表示する",
    memory: "エージェントが読み込んだ指示ファイルを表示する",
    permissions: "確認なしで実行される操作を一覧し、取り消す",
    plan: "計画モードに切り替える",
    resume: "以前のセッションに戻る",
    rewind: "過去のプロンプトの前まで巻き戻す",
    status: "ハーネス、モデル、モード、フォルダーを表示する",
    tasks: "バックグラウンドの処理を一覧する",
    usage: "トークン数と費用を表示する",
  },
  takes: { "add-dir": "[パス]", plan: "[計画する内容]", resume: "[ID または語句]" },

  pickPrompt: "どのプロンプトの前に戻るかを選んでください。",
  earlier: "以前のプロンプトを表示",

  tasks: "バックグラウンドの処理",
  noTasks: "バックグラウンドで実行中の処理はありません。",

  harness: "ハーネス",
  signIn: "サインイン",
  signedIn: "サインイン済み",
  signedOut: "未サインイン",
  folder: "フォルダー",
  sessionId: "セッション ID",

  memory: "指示ファイル",
  noMemory: (agent) => `${agent} が読み込んだ指示ファイルはありません。`,
  notShown: "このファイルは大きすぎるか、読み込めなくなったため表示できません。",
  openInEditor: "エディターで開く",
};
