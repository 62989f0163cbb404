import type { childrenDemo as english } from "../en/children_demo.ts";

export const childrenDemo: typeof english = {
  opening: "インストール済みの各ハーネスに依頼します。実行先はカードに表示され、その場で変更できます。",
  summary: (harness) => `ドアのスクリプトについて、${harness} の意見を聞きます。`,
  name: (harness) => `${harness} のレビュー`,
  task: "ドアのスクリプトをレビューして、改善点を 1 つ挙げてください。変更はしないでください。",
  reviews: {
    claude: "ドアの速度が数値のまま書かれています。`[SerializeField]` にすれば、デザイナーが調整できます。",
    codex: "ドアが止まっている間も、`Update` が毎フレーム動いています。コルーチンにすると処理を減らせます。",
    gemini: "ドアを二重に開けられてしまいます。状態を enum で持ち、最初に確認してください。",
  },
  closing: "レビューがそろいました。各行のモデルは、子エージェントが実際に使ったものです。",
  declined: "わかりました。子エージェントは起動していません。",
};
