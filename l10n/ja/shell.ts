import type { shell as english } from "../en/shell.ts";

export const shell: typeof english = {
  close: "閉じる",
  cancel: "キャンセル",
};
