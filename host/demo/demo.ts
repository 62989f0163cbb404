import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { editScene, NOTES_FILE, NOTES_TEXT, offScriptReply, streamingScene, subagentsScene } from "./basic_scenes.ts";
import { budgetScene } from "./budget_scene.ts";
import { changesScene } from "./changes_scene.ts";
import { startChildrenDemo } from "./children_scene.ts";
import { claudeApiEnv, startClaudeApi } from "./claude_api.ts";
import { handOverScene } from "./hand_over_scene.ts";
import { planScene } from "./plan_scene.ts";
import { runningScene } from "./running_scene.ts";
import type { Scene, SceneName } from "./scene.ts";
import { writeDemoProject } from "./unity_project.ts";
import { unityScene } from "./unity_scene.ts";
import { writeUsageHistory } from "./usage_scene.ts";
import { commitDemoProject, worktreeScene } from "./worktree_scene.ts";

/** All that the demo takes from the user's environment: no key, no provider and no config folder. */
const KEPT_VARIABLE =
  /^(PATH|PATHEXT|LANG|LC_\w+|TERM|SHELL|TMPDIR|TEMP|TMP|SystemRoot|ComSpec|ProgramFiles.*|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|BROWSER)$/i;

type Environment = Record<string, string>;

export interface Demo {
  place: { project: string; dataDir: string; env: Environment };
  suggestions: string[];
  close(): void;
}

/** A scratch project and HOME in which the real CLIs talk to scripted APIs. */
export function startDemo(usersEnv: Environment, isInstalled: (harness: string, env: Environment) => boolean): Demo {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "agent-dock-demo-")));
  const [home, project, dataDir] = ["home", "Door Demo", "data"].map((name) => join(root, name)) as [
    string,
    string,
    string,
  ];
  for (const folder of [home, project, dataDir]) mkdirSync(folder, { mode: 0o700 });
  writeDemoProject(project);
  writeUsageHistory(home, usersEnv.LC_ALL || usersEnv.LANG || "");
  writeFileSync(join(project, NOTES_FILE), NOTES_TEXT);

  const scratchEnv = {
    ...Object.fromEntries(Object.entries(usersEnv).filter(([name]) => KEPT_VARIABLE.test(name))),
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CODE_TMPDIR: join(root, "tmp"),
  };
  commitDemoProject(project, scratchEnv);
  const children = startChildrenDemo(home, (harness) => isInstalled(harness, scratchEnv));
  const scenes: Record<SceneName, Scene> = {
    streaming: streamingScene,
    edit: editScene,
    changes: changesScene,
    plan: planScene,
    running: runningScene,
    subagents: subagentsScene,
    children: children.scene,
    worktree: worktreeScene,
    handOver: handOverScene,
    budget: budgetScene(dataDir),
    unity: unityScene,
  };
  const api = startClaudeApi((request) => {
    for (const scene of Object.values(scenes)) {
      const reply = scene(request, { project });
      if (reply) return reply;
    }
    return offScriptReply(request);
  });
  return {
    place: { project, dataDir, env: { ...scratchEnv, ...children.env, ...claudeApiEnv(api.url) } },
    suggestions: Object.keys(scenes),
    close(): void {
      api.close();
      children.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
