import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { worktreeDemo as en } from "../../l10n/en/worktree_demo.ts";
import { worktreeDemo as ja } from "../../l10n/ja/worktree_demo.ts";
import { type Scene, sceneLanguage, shellTool } from "./scene.ts";

const LINES = { en, ja };

/** Gives the demo's project a first commit. Without git it has none, and what needs one says so. */
export function commitDemoProject(project: string, env: Record<string, string>): void {
  writeFileSync(join(project, ".gitignore"), "/Library/\n/Logs/\n/Temp/\n");
  const steps = [
    ["init", "--initial-branch=main"],
    ["config", "user.name", "Demo"],
    ["config", "user.email", "demo@localhost"],
    ["add", "--all"],
    ["commit", "--message=Start the door"],
  ];
  for (const args of steps) spawnSync("git", args, { cwd: project, env, windowsHide: true });
}

/** A child writes a file in a worktree, which leaves something to apply. */
export const worktreeScene: Scene = (request) => {
  const asChild = Object.values(LINES).find(({ task }) => task === request.prompt);
  if (asChild) {
    const write = { name: shellTool(request), input: { command: `echo "${asChild.idea}" > IDEAS.md` } };
    return request.step === 0 ? { tools: [write] } : { text: asChild.idea };
  }
  const language = sceneLanguage(request, "worktree");
  if (!language) return undefined;
  const { opening, name, task, done, declined } = LINES[language];
  if (request.step === 0) {
    const input = { worktree: true, agents: [{ name, prompt: task }] };
    return { text: opening, tools: [{ name: "mcp__agent_dock__run_agents", input }] };
  }
  if (request.step > 1) return { text: done };
  const isLaunched = request.toolResults[0]?.text.includes('"launched"');
  return isLaunched ? { tools: [{ name: "mcp__agent_dock__task_wait", input: {} }] } : { text: declined };
};
