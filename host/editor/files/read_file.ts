import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import type { FileContent } from "../../protocol/editor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { dockError } from "../../protocol/problem.ts";
import { resolveInProject } from "../../store/project_path.ts";

const IMAGE_TYPES: Record<string, Extract<FileContent, { kind: "image" }>["mediaType"]> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
};

export interface ProjectFile {
  path: string;
  absolute: string;
  bytes: number;
}

/** @throws {DockError} If the path is not that of a regular file in the project. */
export async function findFile(project: string, path: string): Promise<ProjectFile> {
  const { absolute, relative } = await resolveInProject(project, path);
  const status = await stat(absolute);
  if (!status.isFile()) throw dockError("fileNotRegular", path);
  return { path: relative, absolute, bytes: status.size };
}

export function imageType(path: string): (typeof IMAGE_TYPES)[string] | undefined {
  return IMAGE_TYPES[extname(path).toLowerCase()];
}

/** Reads a file as an image, or as text with `\n` line ends and no byte order mark. */
export async function readContent({ path, absolute, bytes }: ProjectFile, textLimit: number): Promise<FileContent> {
  const mediaType = imageType(path);
  if (bytes > (mediaType ? LIMITS.imageBytes : textLimit)) return { path, bytes, kind: "tooLarge" };
  const data = await readFile(absolute);
  if (mediaType) return { path, bytes, kind: "image", mediaType, base64: data.toString("base64") };
  if (data.includes(0) || !isUtf8(data)) return { path, bytes, kind: "binary" };
  return { path, bytes, kind: "text", text: new TextDecoder().decode(data).replace(/\r\n?/g, "\n") };
}
