import type { runningDemo as en } from "../en/running_demo.ts";

export const runningDemo: typeof en = {
  plan: "ビルドには時間がかかるので、バックグラウンドで実行します。",
  build: "プレイヤーをビルド",
  started: "ビルドを実行中です。入力欄の上の一覧から、出力の確認や停止ができます。待つ間に `!ls` もお試しください。",
  declined: "わかりました。ビルドは行いません。",
};
