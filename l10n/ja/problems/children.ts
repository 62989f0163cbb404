import type { childrenProblems as english } from "../../en/problems/children.ts";

export const childrenProblems: typeof english = {
  harnessNotOnRemote: (harness, remote) => `${remote} に ${harness} がインストールされていません。`,
  disabledByAdministrator: (harness, path, reason) =>
    `${harness} は管理者が無効にしています${reason && `: ${reason}`}（${path}）`,
  disabledByProject: (harness, path, reason) =>
    `${harness} はこのプロジェクトでは無効です${reason && `: ${reason}`}（${path}）`,
  policyInvalid: (path, line, key, expected) =>
    `ポリシーファイル ${path} の ${line} 行目を修正するまで、何も実行できません。` +
    (key
      ? `「${key}」の値は使えません (必要な値: ${expected})。`
      : '形式は {"version": 1, "disabledHarnesses": ["codex"], "reason": "…"} です。'),
  policyUnknownName: (path, name, known) =>
    `ポリシーファイル ${path} を修正するまで、何も実行できません。「${name}」は ${known} のどれでもありません。`,
  noRemotes: () => "リモートが登録されていません。設定の「リモート」で追加してください。",
  remoteNotSaved: (name, saved) =>
    `${name ? `リモート「${name}」は登録されていません` : "リモートが指定されていません"}。登録済み: ${saved}`,
  modelNotInCatalog: (model, harness, valid) =>
    `${harness} にモデル「${model}」はありません。${
      valid && `有効な ID: ${valid}。`
    }ID が空なら既定のモデルを使います。`,
  localCodexModelsOff: (model) =>
    `このマシンの Codex は既定のモデルだけを使うため、「${model}」は指定できません。` +
    "ID を空にするか、設定 localCodexModels をオンにしてください。",
  worktreeIsLocal: () => "ワークツリーはこのマシンでのみ使えます。オフにするか、ローカルで実行してください。",
  worktreeNeedsCommit: () => "ワークツリーには、コミットが 1 つ以上ある git リポジトリが必要です。",
  worktreeNotWaiting: () => "変更のあるワークツリーがありません。別のタブで破棄された可能性があります。",
  gitFailed: (command, output) => `「git ${command}」が失敗しました: ${output}`,
  childNotFound: (id, known) => `このセッションに子エージェント「${id}」はありません。${known && `あるのは: ${known}`}`,
  childRulesChanged: (rules) =>
    `セッションに拒否ルール ${rules} が追加されましたが、このハーネスでは適用できません。起動し直して確認してください。`,
  childRunsOnDefault: (harness) => `上書きなし: ${harness} 側の設定に従います。`,
};
