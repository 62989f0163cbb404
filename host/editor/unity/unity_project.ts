import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { Environment } from "../../store/place.ts";
import { ancestors } from "../../store/project_path.ts";
import { UNITY_VERSION_FILE } from "../../store/unity_files.ts";

export interface UnityProject {
  root: string;
  name: string;
  version: string;
}

/** The Unity project that `folder` is, or lies in. */
export function findUnityProject(folder: string): UnityProject | undefined {
  const root = ancestors(folder).find((each) =>
    existsSync(join(each, UNITY_VERSION_FILE)) && existsSync(join(each, "Assets"))
  );
  if (root === undefined) return undefined;
  const text = new TextDecoder().decode(readFileSync(join(root, UNITY_VERSION_FILE)));
  return { root, name: basename(root), version: /^\s*m_EditorVersion:[ \t]*(\S+)/m.exec(text)?.[1] ?? "" };
}

/** The log that all projects share, in editors before 6000.5 and in those started with `-useGlobalLog`. */
export function sharedLogPath(env: Environment, os: typeof Deno.build.os = Deno.build.os): string {
  const home = env.HOME ?? env.USERPROFILE ?? homedir();
  if (os === "windows") return join(env.LOCALAPPDATA ?? join(home, "AppData/Local"), "Unity/Editor/Editor.log");
  return join(home, os === "darwin" ? "Library/Logs/Unity/Editor.log" : ".config/unity3d/Editor.log");
}
