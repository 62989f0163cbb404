import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { PermissionRequest } from "../protocol/approvals.ts";
import { LIMITS } from "../protocol/limits.ts";
import { type Problem, problem } from "../protocol/problem.ts";
import { toolKind } from "../rules/tool_kind.ts";

/** A file's text; `null` for one that is there but cannot be shown. */
async function textOf(path: string): Promise<string | null | undefined> {
  try {
    const stats = await stat(path);
    if (!stats.isFile() || stats.size > LIMITS.textAttachmentBytes) return null;
    const content = await readFile(path);
    return isUtf8(content) && !content.includes(0) ? content.toString() : null;
  } catch (error) {
    return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code!) ? undefined : null;
  }
}

/** Adds to the card of an edit what its file holds now, wherever that lies, or says that this cannot be shown. */
export async function withExistingFile(request: PermissionRequest, folder: string): Promise<PermissionRequest> {
  const { tool, input, place, warnings = [] } = request;
  if (toolKind(tool) !== "edit" || typeof input.file_path !== "string") return request;
  const warned = (warning: Problem): PermissionRequest =>
    "content" in input ? { ...request, warnings: [...warnings, warning] } : request;
  if (place) return warned(problem("mayReplaceRemote", place.remote));
  const fileText = await textOf(resolve(folder, input.file_path));
  return fileText === null ? warned(problem("replacesUnshown")) : { ...request, fileText };
}
