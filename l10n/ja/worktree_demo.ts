import type { worktreeDemo as en } from "../en/worktree_demo.ts";

export const worktreeDemo: typeof en = {
  opening: "プロジェクトには触れずに、子エージェントがワークツリーで試します。",
  name: "ドアのアイデア",
  task: "ドアのアイデアを 1 つ書き出してください。",
  idea: "ドアが開くときに、きしむ音を鳴らす。",
  done:
    "アイデアは子エージェントのワークツリーにあります。ノードを開いて **適用** を押すと、プロジェクトに取り込めます。",
  declined: "わかりました。何も起動していません。",
};
