import type { budgets as en } from "../en/budgets.ts";

export const budgets: typeof en = {
  title: "予算",
  fields: { sessionUsd: "セッションの予算 ($)", dayUsd: "1 日の予算 ($)", delegateUsd: "委任 1 件の予算 ($)" },
  off: "オフ",
  hint: "使い切ると作業を一時停止して確認します。1 日の予算には、全プロジェクトとターミナルのセッションが含まれます。",
  overshoot:
    "各エージェントの実行中のリクエストは最後まで進みます。ACP で追加したエージェントはターンの終わりにしか報告しないため、そのターンは最後まで進みます。",
  caps: {
    administrator: (cost, reason) => `管理者が定めた上限は ${cost} です${reason && `: ${reason}`}`,
    project: (cost, reason) => `このプロジェクトの上限は ${cost} です${reason && `: ${reason}`}`,
  },

  spent: {
    sessionUsd: () => "このセッションの予算を使い切りました",
    dayUsd: () => "今日の予算を使い切りました",
    delegateUsd: (name) => `「${name}」の予算を使い切りました`,
  },
  figures: (spent, budget) => `予算 ${budget} に対して ${spent}。作業は失われず、一時停止しています。`,
  atLeast: (cost) => `${cost} 以上`,
  spenders: "内訳",
  raiseTo: "増額後 ($)",
  onlyFor: {
    sessionUsd: "このセッションにだけ適用されます。",
    dayUsd: "今日だけ適用されます。",
    delegateUsd: "この委任にだけ適用されます。",
  },
  goOnWith: "続行するモデル",
  sameModel: "同じモデル",
  cheaperHint: "実行中の委任のモデルは変わりません。",
  raise: "増額して続行",
  stop: "ここで停止",

  unpriced: (model) => `${model} には価格がありません`,
  unpricedHint: "予算に計上できません。100 万トークンあたりの価格を米ドルで入力するか、計上せずに実行してください。",
  input: "入力の価格",
  output: "出力の価格",
  savePrice: "保存して続行",
  uncounted: "計上せずに実行",
};
