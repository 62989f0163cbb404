import type { rulesProblems as en } from "../../en/problems/rules.ts";

export const rulesProblems: typeof en = {
  notAProjectSetting: (key) => `「${key}」はプロジェクトごとには設定できません。自分の設定で指定してください。`,
  settingsIgnored: (keys, path) =>
    `${path} の次のキーは無視されます: ${keys}。プロジェクトで設定できるのは、ハーネス、モデル、思考レベル、起動数の上限だけです。`,
  projectSettingsApply: (changes) =>
    `このプロジェクトの .agent-dock/settings.json により、実行される内容が変わります (${changes})。`,
  barredByAdministrator: (model, path, reason) =>
    `${model} は管理者により禁止されています${reason && `: ${reason}`} (${path})。別のモデルを選んでください。`,
  barredByProject: (model, path, reason) =>
    `${model} はこのプロジェクトでは禁止されています${reason && `: ${reason}`} (${path})。別のモデルを選んでください。`,
  barredSubstitute: (barred, substitute) =>
    `${barred} はポリシーで禁止されているため、代わりに ${substitute} で実行します。`,
  barredReplaced: (barred) => `${barred} はポリシーで禁止されているため、代わりに別のモデルで実行します。`,
  barredNotEnforced: (models) =>
    `Claude Code の管理設定が優先されるため、エージェントファイル、スキル、フォールバックからは ${models} が使われることがあります。管理設定の deniedModels への追加を管理者に依頼してください。`,
  barredRoute: (alias, barred) =>
    `「${alias}」は、ポリシーで禁止されている ${barred} にリクエストを送ることがあります。モデルを名前で選んでください。`,
};
