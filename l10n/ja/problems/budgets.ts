import type { budgetProblems as en } from "../../en/problems/budgets.ts";

const whose = (key: string, delegate: string): string =>
  key === "dayUsd" ? "今日の予算" : key === "sessionUsd" ? "このセッションの予算" : `「${delegate}」の予算`;

export const budgetProblems: typeof en = {
  budgetLow: (key, spent, budget, delegate) => `${whose(key, delegate)} ${budget} のうち ${spent} を使いました。`,
  budgetSpent: (key, spent, budget, delegate) =>
    `${
      whose(key, delegate)
    } ${budget} (budgets.${key}) に対して ${spent} を使ったため、停止しました。作業は残っています。予算を増やしてメッセージを送ると再開できます。`,
  budgetNeedsPrice: (model) =>
    `${model} には価格がなく、予算に計上できないため停止しました。設定の「prices」に追加するか、パネルのカードで許可してください。`,
};
