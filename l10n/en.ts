import { budgets } from "./en/budgets.ts";
import { changes } from "./en/changes.ts";
import { chat } from "./en/chat.ts";
import { children } from "./en/children.ts";
import { cli } from "./en/cli.ts";
import { delegation } from "./en/delegation.ts";
import { editor } from "./en/editor.ts";
import { harnesses } from "./en/harnesses.ts";
import { layers } from "./en/layers.ts";
import { markdownExport } from "./en/markdown_export.ts";
import { acpProblems } from "./en/problems/acp.ts";
import { budgetProblems } from "./en/problems/budgets.ts";
import { changesProblems } from "./en/problems/changes.ts";
import { childrenProblems } from "./en/problems/children.ts";
import { codexProblems } from "./en/problems/codex.ts";
import { editorProblems } from "./en/problems/editor.ts";
import { harnessProblems } from "./en/problems/harnesses.ts";
import { historyProblems } from "./en/problems/history.ts";
import { rulesProblems } from "./en/problems/rules.ts";
import { runningProblems } from "./en/problems/running.ts";
import { sessionProblems } from "./en/problems/sessions.ts";
import { usageProblems } from "./en/problems/usage.ts";
import { running } from "./en/running.ts";
import { settings } from "./en/settings.ts";
import { shell } from "./en/shell.ts";
import { typed } from "./en/typed.ts";
import { usage } from "./en/usage.ts";
import { worktreeProblems, worktrees } from "./en/worktrees.ts";

export const en = {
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
  /** What the host reports. Each is a function of strings and numbers. */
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

export type Messages = typeof en;
