import type { worktreeProblems as english } from "../../en/problems/worktrees.ts";

export const worktreeProblems: typeof english = {
  worktreeNotMade: (detail) =>
    `git がワークツリーを作成できませんでした（フォルダーもブランチも残っていません）: ${detail}`,
  worktreeWithResume: () =>
    "--worktree は新しいセッション用です。再開したセッションは、これまでのフォルダーで続きます。",
  worktreeUnknown: () => "そのワークツリーは削除されています。",
  worktreeGone: (path) => `ワークツリー「${path}」は削除されています。新しいセッションを始めてください。`,
  worktreeStillConflicts: (paths) =>
    `ワークツリーに競合マーカーが残っているため、何も適用していません: ${paths}。先に解消してください。`,
  worktreeTargetReadOnly: (paths) =>
    `プロジェクト側の次のファイルが読み取り専用のため、何も適用していません: ${paths}。チェックアウトするか、書き込み可能にしてください。`,
  worktreeMergeFailed: (detail) =>
    `git がマージできなかったため、何も適用していません。git 2.38 以降が必要です。（${detail}）`,
  worktreeHasNoConflicts: () => "競合はもうありません。もう一度「適用」を押してください。",
};
