import type { worktreeProblems as enProblems, worktrees as en } from "../en/worktrees.ts";

export const worktrees: typeof en = {
  title: "ワークツリー",
  newSession: "ワークツリーで新しいセッション",
  onBranch: (branch) => `ワークツリー（${branch}）`,
  notCompiled: "メインのフォルダーを開いている Unity エディターは、これらのファイルをコンパイルしません。",
  apply: "適用",
  applyHint: "この変更をプロジェクトのファイルにマージします。コミットはしません。",
  applied: (count) =>
    count === 0
      ? "この変更はすべてプロジェクトに入っています。"
      : `${count} 個のファイルをプロジェクトに適用しました。`,
  conflicts: "次のファイルの同じ箇所がプロジェクト側でも変更されているため、何も適用していません。",
  resolve: "エージェントに解消を依頼",
  resolvePrompt:
    "このワークツリーをプロジェクトに適用しようとして競合が起きました。添付のファイルには、プロジェクト側の変更を競合マーカー付きでマージしてあります (先がプロジェクト側、後がワークツリー側)。" +
    "両方の意図を保つように解消し、マーカーを取り除いてください。",
  none: "ワークツリーはありません。セッションや子エージェントが使ったものは、削除するまでここに表示されます。",
  child: (name) => `子エージェント: ${name}`,
  gone: "フォルダーは削除されています。",
  busy: "エージェントが作業中です。",
  changed: (count) => count === 0 ? "適用する変更はありません。" : `適用できるファイルが ${count} 個あります。`,
  ignored: (count) => `git が無視するファイルがあります（${count} 件）。これらは適用されません。`,
  open: "セッションを開く",
  remove: "削除",
  removeTitle: "このワークツリーを削除しますか？",
  removeWarning: (branch) =>
    `フォルダーとブランチ ${branch} を、未適用の変更ごと削除します。そこで動いていたセッションは読めますが、続けることはできなくなります。`,
};

export const worktreeProblems: typeof enProblems = {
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
