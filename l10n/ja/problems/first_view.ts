import type { firstViewProblems as english } from "../../en/problems/first_view.ts";

export const firstViewProblems: typeof english = {
  harnessNotInstalled: (harness) => `${harness} が見つかりません。インストールするか、設定でパスを指定してください。`,
};
