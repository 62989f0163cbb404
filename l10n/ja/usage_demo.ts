import type { usageDemo as english } from "../en/usage_demo.ts";

export const usageDemo: typeof english = [
  "タイルをグリッドに揃える",
  "マッチメイキングのリークを探す",
  "ブラシに取り消しを追加する",
  "ロビーの検索を速くする",
  "セーブ形式をレビューする",
];
