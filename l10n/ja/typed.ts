import type { Messages } from "../en.ts";

export const typed: Messages["typed"] = {
  number: {
    notSaved: (text) => `「${text}」は保存されませんでした。`,
    notNumber: "2.5 のように、カンマなしの数値を入力してください。",
    notWhole: "整数を数字だけで入力してください。",
    atLeast: (min) => `${min} 以上の値を入力してください。`,
    above: (limit) => `${limit} より大きい値を入力してください。`,
    atMost: (max) => `${max} 以下の値を入力してください。`,
  },
  editing: "編集中",
  editingHint: "保存するかキャンセルするまで、これ以降のメッセージは送信されません。",
  closeWithDraft: "このタブには未送信のメッセージがあります。タブを閉じると破棄されます。",
  discardAndClose: "破棄して閉じる",
};
