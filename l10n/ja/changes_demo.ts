import type { changesDemo as en } from "../en/changes_demo.ts";

export const changesDemo: typeof en = {
  plan: "ドアに施錠フラグを足し、それを解除する鍵を作ります。",
  done: "鍵を拾うまでドアが開かないようにしました。入力欄の上の **変更** で、確認したり元に戻したりできます。",
  declined: "わかりました。ドアはそのままにします。",
};
