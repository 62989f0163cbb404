import type { planDemo as en } from "../en/plan_demo.ts";

export const planDemo: typeof en = {
  plan: "## ドアに効果音を付ける\n\n1. `Door` に `AudioSource` を追加する。\n2. ドアが開くときに再生する。\n\n" +
    "**実装に使うモデル** で安いモデルを選び、必要ならメモを書いて承認してください。",
  building: (model) =>
    `計画が承認され、いまは \`${model}\` が応答しています。次は \`/status\`、\`/permissions\`、\`/rewind\` を試してください。`,
  declined: "わかりました。計画モードを続けます。Alt+P で切り替えられます。",
};
