import type { Messages } from "./en.ts";
import { budgets } from "./ja/budgets.ts";
import { changes } from "./ja/changes.ts";
import { chat } from "./ja/chat.ts";
import { children } from "./ja/children.ts";
import { cli } from "./ja/cli.ts";
import { delegation } from "./ja/delegation.ts";
import { editor } from "./ja/editor.ts";
import { harnesses } from "./ja/harnesses.ts";
import { layers } from "./ja/layers.ts";
import { markdownExport } from "./ja/markdown_export.ts";
import { acpProblems } from "./ja/problems/acp.ts";
import { budgetProblems } from "./ja/problems/budgets.ts";
import { changesProblems } from "./ja/problems/changes.ts";
import { childrenProblems } from "./ja/problems/children.ts";
import { codexProblems } from "./ja/problems/codex.ts";
import { editorProblems } from "./ja/problems/editor.ts";
import { harnessProblems } from "./ja/problems/harnesses.ts";
import { historyProblems } from "./ja/problems/history.ts";
import { rulesProblems } from "./ja/problems/rules.ts";
import { runningProblems } from "./ja/problems/running.ts";
import { sessionProblems } from "./ja/problems/sessions.ts";
import { usageProblems } from "./ja/problems/usage.ts";
import { running } from "./ja/running.ts";
import { settings } from "./ja/settings.ts";
import { shell } from "./ja/shell.ts";
import { typed } from "./ja/typed.ts";
import { usage } from "./ja/usage.ts";
import { worktreeProblems, worktrees } from "./ja/worktrees.ts";

export const ja: Messages = {
  shell,
  chat,
  typed,
  running,
  changes,
  settings,
  layers,
  budgets,
  usage,
  delegation,
  children,
  worktrees,
  harnesses,
  editor,
  markdownExport,
  cli,
  problems: {
    ...sessionProblems,
    ...runningProblems,
    ...historyProblems,
    ...usageProblems,
    ...harnessProblems,
    ...acpProblems,
    ...childrenProblems,
    ...codexProblems,
    ...rulesProblems,
    ...worktreeProblems,
    ...budgetProblems,
    ...editorProblems,
    ...changesProblems,
  },
};
