import type { unityDemo as english } from "../en/unity_demo.ts";

export const unityDemo: typeof english = {
  checking: "直近のコンパイル結果を確認します。",
  reading: "ドアのスクリプトにエラーが 1 件あります。",
  cause: "`Update` で `hinge` を回転させていますが、フィールド名は `pivot` です。",
  fixed: (place) => `\`${place}\` を修正しました。デモが Unity の代わりに、コンパイル成功をログに記録しました。`,
  declined: "ファイルは変更していないため、エラーは残っています。",
  alreadyFixed: "ドアのスクリプトはすでに修正済みです。",
};
