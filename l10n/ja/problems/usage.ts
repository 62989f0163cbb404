import type { usageProblems as english } from "../../en/problems/usage.ts";

export const usageProblems: typeof english = {
  ledgerSetAside: (path) =>
    `使用量の台帳が壊れていたため、${path} に移動しました。残っている会話の記録から作り直します。`,
  badSplit: (typed, known) => `「${typed}」では集計できません。--by には次のいずれかを指定してください: ${known}`,
  badDay: (option, typed) => `${option} には 2026-01-31 のような日付を指定してください（指定された値: ${typed}）。`,
  daysReversed: (since, until) => `--since ${since} が --until ${until} より後になっています。入れ替えてください。`,
  oneFormat: () => "--json と --csv は、どちらか一方だけ指定してください。",
};
