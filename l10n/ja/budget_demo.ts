import type { budgetDemo as en } from "../en/budget_demo.ts";

export const budgetDemo: typeof en = {
  opening: "このシーンのために、委任 1 件の予算を小さく設定します。時間のかかるサブエージェントを起動します。",
  name: "メモを精読",
  task: "不明な点がなくなるまでメモを精読してください。",
  again: "念のため、もう一度、最初から、読み直します。",
  report: "メモによると、ドアは完成しています。",
  finished: "予算を増やしたので最後まで進みました。ドアは完成しています。予算は設定でオフにできます。",
  stopped: "サブエージェントは予算の上限で停止しました。このセッションは続けられます。予算は設定でオフにできます。",
};
