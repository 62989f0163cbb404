import type { codexProblems as english } from "../../en/problems/codex.ts";

export const codexProblems: typeof english = {
  codexCannotAttach: (label) =>
    `Codex にはテキストと画像を添付できますが、PDF は添付できません。「${label}」を外すか、プロジェクトに置いてパスを伝えてください。`,
  codexCommandTakesNoFiles: (command) => `/${command} にはファイルを添付できません。添付を外して送り直してください。`,
  codexThreadBusy: () =>
    "このセッションは、ターミナルなど別の Codex で開かれています。そちらを閉じるか、フォークしてください。",
  codexCannotSeal: (file) =>
    `${file} で許可されたコマンドはサンドボックスの外で実行されるため、Codex を読み取り専用に保てません。Codex の Windows サンドボックスを管理者権限 (elevated) で設定するか、そのルールを削除するか、確認を求めるモードを選んでください。`,
  codexAnswerTooLate: () => "回答が Codex に届く前にターンが終わりました。メッセージとして送ってください。",
  codexCannotRewind: () =>
    "このセッションは以前の Codex が保存した形式のため、巻き戻せません。代わりにフォークしてください。",
  codexPromptStartsNoTurn: () =>
    "Codex で戻れるのは、ターンを開始したプロンプトだけです。1 つ前のプロンプトを選んでください。",
};
