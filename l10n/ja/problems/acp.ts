import type { acpProblems as english } from "../../en/problems/acp.ts";

export const acpProblems: typeof english = {
  harnessCannotResume: (name) => `${name} は、自身の記録からこの会話を再開できません。`,
  acpModelRefused: (name, model, detail) =>
    `${name} ではモデル「${model}」を使えません。一覧にあるモデルを選んでください。${detail}`,
  acpVersionUnknown: (name, version) =>
    `${name} の ACP はバージョン ${version} ですが、Agent Dock が対応しているのはバージョン 1 です。`,
  acpAttachmentRefused: (name, label) =>
    `${name} はこの種類の添付ファイルに対応していません。「${label}」を外して送信し直してください。`,
  acpReplyTooLong: (name) => `応答または会話がモデルの長さの上限に達したため、${name} は停止しました。`,
  acpReplyRefused: (name) => `${name} が使っているモデルが、応答を続けることを拒否しました。`,
  acpTooManySteps: (name) => `ステップ数の上限に達したか、同じ動作を繰り返したため、${name} は停止しました。`,
  acpNoReply: (name) =>
    `${name} は応答しないままターンを終えました。安全フィルターか長さの上限で止められた可能性があります。`,
  acpNoHostTools: (name) =>
    `${name} は HTTP の MCP サーバーに対応していないか、このフォルダーを信頼していないため、Agent Dock のツールを使えません。子エージェントは起動できません。`,
};
