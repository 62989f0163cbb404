import { realpath } from "node:fs/promises";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { dockError } from "../protocol/problem.ts";

export interface ProjectPath {
  /** The real path, with no symbolic link left in it. */
  absolute: string;
  /** From the project folder, with `/`; empty for the folder itself. */
  relative: string;
}

/** The way from `folder` to `path`, with `/` on every platform. */
export function portableRelative(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** The folder itself, then each one above it. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

export function isInside(folder: string, path: string): boolean {
  const way = portableRelative(folder, path);
  return way !== ".." && !way.startsWith("../") && !isAbsolute(way);
}

/**
 * Finds an existing file or folder of the project, given the project's real path.
 * @throws {DockError} If it is missing, or lies outside once `..` and symbolic links are followed.
 */
export async function resolveInProject(project: string, path: string): Promise<ProjectPath> {
  const named = resolve(project, path);
  const absolute = await realpath(named).catch(() => undefined);
  if (!isInside(project, absolute ?? named)) throw dockError("fileOutsideProject", path, project);
  if (absolute === undefined) throw dockError("fileNotFound", path);
  return { absolute, relative: portableRelative(project, absolute) };
}
