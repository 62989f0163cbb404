import type { problems as english } from "../en/problems.ts";
import { acpProblems } from "./problems/acp.ts";
import { budgetProblems } from "./problems/budgets.ts";
import { changesProblems } from "./problems/changes.ts";
import { childrenProblems } from "./problems/children.ts";
import { codexProblems } from "./problems/codex.ts";
import { editorProblems } from "./problems/editor.ts";
import { firstViewProblems } from "./problems/first_view.ts";
import { harnessProblems } from "./problems/harnesses.ts";
import { historyProblems } from "./problems/history.ts";
import { permissionProblems } from "./problems/permissions.ts";
import { rulesProblems } from "./problems/rules.ts";
import { runningProblems } from "./problems/running.ts";
import { sessionProblems } from "./problems/sessions.ts";
import { usageProblems } from "./problems/usage.ts";
import { worktreeProblems } from "./problems/worktrees.ts";

export const problems: typeof english = {
  ...firstViewProblems,
  ...sessionProblems,
  ...permissionProblems,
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
};
