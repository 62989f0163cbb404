import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Place } from "../harnesses/process/program.ts";
import { dockError } from "../protocol/problem.ts";
import { homeFolder } from "../store/home_folder.ts";
import { isInside } from "../store/project_path.ts";

/**
 * The real path of a folder as a person types it: maybe in quotes, relative, or under `~`.
 * @throws {DockError} If there is no such folder, or the session has it anyway.
 */
export function typedFolder(typed: string, { cwd, env }: Place): string {
  const bare = typed.trim().replace(/^(["'])(.*)\1$/s, "$2");
  const path = resolve(cwd, bare.replace(/^~(?=$|[\\/])/, () => homeFolder(env)));
  if (!existsSync(path) || !statSync(path).isDirectory()) throw dockError("notAFolder", path.slice(0, 500));
  const folder = realpathSync(path);
  if (isInside(realpathSync(cwd), folder)) throw dockError("folderIsOwn", folder);
  return folder;
}
