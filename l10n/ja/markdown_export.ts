import type { markdownExport as english } from "../en/markdown_export.ts";

export const markdownExport: typeof english = {
  user: "あなた",
  thinking: "思考",
  tool: (name) => `ツール: ${name}`,
  failed: "ツールの実行に失敗しました。",
  attachment: (label) => `添付: ${label}`,
  delegation: (name, identity) => `委任: ${name} (${identity})`,
  compacted: "ここで会話を圧縮しました。",
  redacted: "[伏せ字]",
};
