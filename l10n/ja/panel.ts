import type { panel as english } from "../en/panel.ts";
import { budgets } from "./budgets.ts";
import { changes } from "./changes.ts";
import { chat } from "./chat.ts";
import { children } from "./children.ts";
import { cli } from "./cli.ts";
import { delegation } from "./delegation.ts";
import { editor } from "./editor.ts";
import { harnesses } from "./harnesses.ts";
import { layers } from "./layers.ts";
import { firstViewProblems } from "./problems/first_view.ts";
import { running } from "./running.ts";
import { settings } from "./settings.ts";
import { shell } from "./shell.ts";
import { typed } from "./typed.ts";
import { usage } from "./usage.ts";
import { worktrees } from "./worktrees.ts";

export const panel: typeof english = {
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
  cli,
  problems: firstViewProblems,
};
